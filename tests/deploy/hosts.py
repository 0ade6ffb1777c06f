"""Machines for tests: namespaces with their own processes, home, /tmp and closed network."""

import shlex
import subprocess
import sys
from pathlib import Path

import psutil

from support import ROOT, is_alive, wait_until

PROGRAMS = ["ip", "mount", "nsenter", "ssh", "ssh-keygen", "sshd", "unshare"]
PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
HOME = "/run/disk/home"  # the same path on every host, and another folder on each

# The host's first process. It ends, and the kernel ends the others, when its input is closed,
# so even a test that is killed leaves nothing running.
BOOT = """
disk=$1 name=$2; shift 2
for file in "$disk"/etc/*; do
  if [ -e "/etc/${file##*/}" ]; then mount --bind "$file" "/etc/${file##*/}"; fi
done
for folder in /run /dev/shm /etc/profile.d; do mount -t tmpfs -o mode=755 tmpfs $folder; done
mkdir /run/disk /run/sshd
mount --bind "$disk" /run/disk
for kept in "$@"; do
  mkdir -p "/run/disk$kept"
  mount --bind -o ro "$kept" "/run/disk$kept"
done
mount --rbind /run/disk/tmp /tmp
hostname "$name"
ip link set lo up
echo ready
read -r _ || true
"""

SSHD_CONFIG = """
HostKey /run/disk/host_key
PasswordAuthentication no
KbdInteractiveAuthentication no
StrictModes no
UseDNS no
"""


class Host:
    def __init__(self, folder, name, address):
        self.name, self.address = name, address
        self.disk = folder / name
        self.home = self.disk / "home"
        self._boots = 0
        self._process = None
        for part in ("etc", "home/.ssh", "tmp"):
            (self.disk / part).mkdir(parents=True)
        etc = {
            "passwd": f"root:x:0:0::{HOME}:/bin/bash\nsshd:x:100:65534::/run/sshd:/bin/false\n",
            "hosts": f"127.0.0.1 localhost\n{address} {name}\n",
            "resolv.conf": "nameserver 127.0.0.1\n",
        }
        for file, text in etc.items():
            (self.disk / "etc" / file).write_text(text)
        (self.disk / "etc/shadow").write_text("root:*:::::::\n")

    def boot(self, switch=None):
        """Plugs into the bridge of the host `switch`. With none, this host has the bridge."""
        needed = {ROOT, Path(sys.prefix), Path(sys.base_prefix)}
        kept = sorted(path for path in needed if path.is_relative_to("/tmp"))
        namespaces = ["--net", "--mount", "--uts", "--ipc", "--pid", "--fork", "--mount-proc"]
        self._process = subprocess.Popen(
            ["unshare", *namespaces, "bash", "-ec", BOOT, "boot", self.disk, self.name, *kept],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"PATH": PATH},
        )
        assert self._process.stdout.readline() == b"ready\n"
        (self._init,) = psutil.Process(self._process.pid).children()
        self._boots += 1
        if switch is None:
            self.run("ip link add lan type bridge")
        else:
            # The last boot's cable may linger, and neighbours remember its hardware address.
            port = f"{self.name}{self._boots}"
            hardware = "02:00:" + ":".join(f"{int(n):02x}" for n in self.address.split("."))
            cable = f"ip link add {port} type veth peer lan address {hardware} netns"
            inside = ["nsenter", "--target", str(switch._init.pid), "--net"]
            subprocess.run(
                [*inside, *cable.split(), str(self._init.pid)], check=True, env={"PATH": PATH}
            )
            switch.run(f"ip link set {port} master lan up")
        self.run(f"ip address add {self.address}/24 dev lan && ip link set lan up")

    def serve_ssh(self):
        (self.disk / "sshd_config").write_text(SSHD_CONFIG)
        self.run("[ -e ../host_key ] || ssh-keygen -q -t ed25519 -N '' -f ../host_key")
        self.run("$(command -v sshd) -f /run/disk/sshd_config -E /run/disk/sshd.log")
        wait_until(lambda: "0.0.0.0:22" in self.listening())

    def listening(self):
        return {line.split()[3] for line in self.run("ss -Hltn").stdout.splitlines()}

    def attempts_to_leave(self):
        """How often a process here has wanted an IPv4 address beyond the bridge."""
        names, values = map(str.split, self.run("grep ^Ip: /proc/net/snmp").stdout.splitlines())
        return int(values[names.index("OutNoRoutes")])

    def power_off(self):
        """Every process gets SIGKILL. The disk stays."""
        if self._process is not None:
            process, self._process = self._process, None
            process.communicate(timeout=120)

    def command(self, script, folder=HOME):
        inside = ["--target", str(self._init.pid), "--net", "--mount", "--uts", "--ipc", "--pid"]
        environment = [f"HOME={HOME}", f"PATH={PATH}", "LANG=C.UTF-8", "USER=root"]
        script = f"cd {shlex.quote(str(folder))}\n. ~/.bashrc\n{script}"
        assert is_alive(self._init)
        return ["nsenter", *inside, "env", "-i", *environment, "bash", "-c", script]

    def run(self, script, folder=HOME, *, check=True):
        done = subprocess.run(
            self.command(script, folder),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=600,
            env={"PATH": PATH},
        )
        assert not check or done.returncode == 0, f"{script} on {self.name}:\n{done.stdout}"
        return done
