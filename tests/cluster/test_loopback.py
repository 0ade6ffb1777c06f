import ipaddress
import re
import subprocess

import pytest

from support import SPARRING

# A network of its own whose default route leads nowhere, so that code which looks for a way out
# believes it has one, and nothing can leave.
SANDBOX = """
ip link set lo up
ip link add near type veth peer name far
ip address add 192.0.2.2/24 dev near
ip link set near up
ip link set far up
ip route add default via 192.0.2.1
exec "$@"
"""


def addresses_used(command, folder, need):
    """Every IP address that the command or a descendant binds, connects or sends to."""
    need("ip")
    sandbox = [need("unshare"), "--user", "--map-root-user", "--net", "sh", "-ec", SANDBOX, "sh"]
    calls = "trace=bind,connect,sendto,sendmsg,sendmmsg"
    trace = [need("strace"), "-f", "--seccomp-bpf", "-e", calls, "-o", folder / "trace"]
    subprocess.run([*sandbox, *trace, *command], check=True, timeout=300)
    text = (folder / "trace").read_text(errors="replace")
    found = re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', text)
    return {ipaddress.ip_address(address.removeprefix("::ffff:")) for address in found}


@pytest.mark.slow
def test_a_local_run_listens_on_and_connects_to_loopback_only(tmp_path, need):
    command = [*SPARRING, "train", "smoke", "--run", tmp_path / "run", "--minutes", "0.3"]
    used = addresses_used(command, tmp_path, need)
    assert used
    assert {address for address in used if not address.is_loopback} == set()
