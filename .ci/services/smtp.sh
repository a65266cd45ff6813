#!/usr/bin/env bash
# usage: smtp.sh COMMAND...
# Runs the command with DAYBOOK_TEST_SMTP naming an aiosmtpd that lets any user in with the password `secret`. It
# relays nothing, and stores each mail in DAYBOOK_TEST_SMTP_MAILDIR.
source "$(dirname "$0")/common.sh"

venv=$(venv_with aiosmtpd==1.4.6)

port=$(free_ports 1)
"$venv/bin/python" - "$port" "$data/maildir" >"$data/smtp.log" 2>&1 <<'PYTHON' &
import signal, sys
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Mailbox
from aiosmtpd.smtp import AuthResult

Controller(
    Mailbox(sys.argv[2]),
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
