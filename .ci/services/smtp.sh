#!/usr/bin/env bash
# usage: smtp.sh COMMAND...
# Runs the command with DAYBOOK_TEST_SMTP naming an aiosmtpd that lets any user in with the password or OAuth token
# `secret`. It relays nothing, and stores each mail in DAYBOOK_TEST_SMTP_MAILDIR.
source "$(dirname "$0")/common.sh"

venv=$(venv_with aiosmtpd==1.4.6)

port=$(free_ports 1)
"$venv/bin/python" - "$port" "$data/maildir" >"$data/smtp.log" 2>&1 <<'PYTHON' &
import base64, signal, sys
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Mailbox
from aiosmtpd.smtp import SMTP, AuthResult, Envelope, Session


class Handler(Mailbox):
    async def auth_XOAUTH2(self, server: SMTP, words: list[str]) -> AuthResult:
        return AuthResult(success=b"\x01auth=Bearer secret\x01\x01" in base64.b64decode(words[1]), handled=False)

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        envelope.content = f"X-Greeting: {session.host_name}\r\n".encode() + envelope.content
        return await super().handle_DATA(server, session, envelope)


Controller(
    Handler(sys.argv[2]),
    hostname="127.0.0.1",
    port=int(sys.argv[1]),
    ready_timeout=60,
    authenticator=lambda *asked: AuthResult(success=asked[-1].password == b"secret", handled=False),
    auth_required=True,
    auth_require_tls=False,
).start()
signal.pause()
PYTHON
server=$!

export DAYBOOK_TEST_SMTP=smtp://127.0.0.1:$port DAYBOOK_TEST_SMTP_MAILDIR=$data/maildir
wait_until curl --silent --noproxy '*' --request NOOP "$DAYBOOK_TEST_SMTP"
"$@"
