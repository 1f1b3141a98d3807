"""Whether a file looks like a key, a password store or a file of credentials. Pure.

This stops an accident or a lazy trick. The person's look at the composer is the real guard.
"""

import re

HEAD_BYTES = 64 * 1024  # A key may follow a long chain of certificates.

_NAME = re.compile(
    r"""(?x)
    ( id_(rsa|dsa|ecdsa|ed25519)(_sk)? | .*\.env(\.\w+)? | _netrc | htpasswd | kubeconfig
    | (credentials?|secrets?|tokens?|client_secret.*|service[-_]account.*)\.(json|ya?ml|toml|ini)
    | credentials | logins\.json | key[34]\.db | login\ data | cookies\.sqlite | wallet\.dat
    | secring\.\w+ | bitwarden_.*export.* | (.*[\W_])?passwords?([\W_].*)?\.(csv|txt|json|xlsx?)
    | .*(recovery|backup)[\W_]?codes.* | .*accesskeys\.csv
    | .*\.(p8|p12|pfx|ppk|jks|keystore|kdbx?|1pux|1pif|psafe3|keychain(-db)?|keyring|tfstate|ovpn)
    ) (\.(bak|old|orig|backup))? ~?"""
)
_CONTENT = re.compile(
    rb"""(?xm)
      -{4,5}\ ?BEGIN\ [A-Z0-9\ ]*PRIVATE\ KEY
    | ^PuTTY-User-Key-File- | ^AGE-SECRET-KEY-1 | ^PrivateKey\ *=
    | ^(?i:aws_secret_access_key)\ *=
    | ^(export\ )?[A-Z0-9_]*(SECRET|PASSWORD|TOKEN|API_KEY|PRIVATE_KEY)[A-Z0-9_]*=\S
    | \A"?(?i:[\w\ ",]*user\ ?name"?,"?(login_)?password)"""
)
_MAGIC = re.compile(
    rb"""(?xs)
      \x03\xd9\xa2\x9a                                  # KeePass
    | PWS3 | kych | GnomeKeyring | KWALLET | openssh-key-v1
    | \xfe\xed\xfe\xed | \xce\xce\xce\xce               # Java key stores
    | \x30(\x82..|\x81.|[\x20-\x7f])\x02\x01[\x00\x01\x03][\x02\x04\x30]  # DER keys, PKCS #12
    | (\x94.|\x95..|\xc5.{1,2})[\x04\x06].{4}[\x01\x11\x13\x16\x1b]       # OpenPGP secret keys
    """
)


def looks_secret(name: str, content: bytes) -> bool:
    head = content[:HEAD_BYTES]
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        head = head.decode("utf-16", "ignore").encode()
    head = head.removeprefix(b"\xef\xbb\xbf")
    # A browser numbers a second download: `id_rsa (1)`.
    plain_name = re.sub(r" ?\(\d+\)", "", name.lower())
    return bool(_NAME.fullmatch(plain_name) or _CONTENT.search(head) or _MAGIC.match(head))
