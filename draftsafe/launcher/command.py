"""`draftsafe launch`. With no option it goes straight to the server, importing little."""


def main(argv: list[str]) -> int:
    if argv:
        from draftsafe.launcher.options import launch

        launch(argv, prog_name="draftsafe launch")
        return 0
    from draftsafe.launcher.start import serve

    return serve()
