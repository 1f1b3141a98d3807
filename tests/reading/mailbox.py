"""Puts mail into the sandbox's Thunderbird and reads it back as an agent does."""

import uuid


def found(agent, message_id, **options):
    (row,) = agent.call("search_messages", header_message_id=message_id)["messages"]
    return agent.call("get_message", message_id=row["id"], **options)["messages"][0]


def delivered(sandbox, agent, raw, **options):
    message_id = f"{uuid.uuid4().hex}@reading.test"
    sandbox.seeder.add("Reading checks", f"Message-ID: <{message_id}>\n".encode() + raw)
    return found(agent, message_id, **options)
