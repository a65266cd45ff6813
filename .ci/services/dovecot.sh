#!/usr/bin/env bash
# usage: dovecot.sh COMMAND...
# Runs the command beside a Dovecot 2.3 that lets any user in with the password or OAuth token `secret`.
# DAYBOOK_TEST_IMAP and DAYBOOK_TEST_IMAPS name its two ports, and DAYBOOK_TEST_IMAP_CA the certificate that vouches
# for it. It needs Debian 12 and root.
source "$(dirname "$0")/common.sh"

if [ "$(id -u)" != 0 ]; then
    echo "$0: run this as root; it mounts Dovecot's packages in a namespace of its own" >&2
    exit 1
fi

# Unpacked, not installed: the package would start a server of its own on every interface.
tree=$cache/dovecot
if [ ! -e "$tree/unpacked" ]; then
    apt-get update -qq
    (cd "$data" && apt-get download -qq -o APT::Sandbox::User=root \
        dovecot-core dovecot-imapd libexttextcat-2.0-0 libexttextcat-data liblua5.4-0 libwrap0)
    for package in "$data"/*.deb; do dpkg -x "$package" "$tree"; done
    touch "$tree/unpacked"
fi

certify() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj "/CN=$1" \
        -keyout "$data/$1.key" -out "$data/$1.pem" "${@:2}" 2>>"$data/openssl.log"
}
certify authority
certify server -CA "$data/authority.pem" -CAkey "$data/authority.key" \
    -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1,DNS:localhost

read -r plain secure < <(free_ports 2)
cat >"$data/dovecot.conf" <<CONF
protocols = imap
listen = 127.0.0.1
base_dir = $data/run
state_dir = $data/state
log_path = $data/dovecot.log
ssl = yes
ssl_cert = <$data/server.pem
ssl_key = <$data/server.key
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
default_internal_user = nobody
default_internal_group = nogroup
default_login_user = nobody
first_valid_uid = 1
mail_location = maildir:~/Maildir
namespace inbox {
  inbox = yes
  mailbox Verzonden {
    auto = create
    special_use = \Sent
  }
  mailbox Archief {
    special_use = \Archive
  }
  mailbox Alle {
    special_use = \All
  }
}
passdb {
  driver = static
  args = password=secret
}
userdb {
  driver = static
  args = uid=nobody gid=nogroup home=$data/mail/%u
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  inet_listener imap {
    port = $plain
  }
  inet_listener imaps {
    port = $secure
  }
}
CONF
chown -R nobody:nogroup "$data"

# Dovecot has its paths built in, so its files are laid over /usr where only it sees them.
unshare --mount sh -c 'mount -t overlay overlay -o "ro,lowerdir=$1/usr:/usr" /usr &&
    exec setpriv --reuid=nobody --regid=nogroup --clear-groups /usr/sbin/dovecot -F -c "$2"' \
    sh "$tree" "$data/dovecot.conf" >"$data/start.log" 2>&1 &
server=$!

export DAYBOOK_TEST_IMAP=imap://127.0.0.1:$plain DAYBOOK_TEST_IMAPS=imaps://127.0.0.1:$secure
export DAYBOOK_TEST_IMAP_CA=$data/authority.pem
wait_until curl --silent --noproxy '*' --user ready:secret "$DAYBOOK_TEST_IMAP/"
"$@"
