"""A seccomp filter for what namespaces leave open.

That is the kernel's keyrings, sockets to a virtual machine's host, memory that no process is
charged for, and user namespaces, in which the code could mount disks of its own.
"""

import errno
import socket
import struct

# By machine: its audit code, then the numbers of socket, clone, unshare and the refused calls:
# shmget, semget, msgget, add_key, request_key, keyctl, perf_event_open, memfd_create, bpf and
# userfaultfd.
MACHINES = {
    "x86_64": (0xC000003E, 41, 56, 272, (29, 64, 68, 248, 249, 250, 298, 319, 321, 323)),
    "aarch64": (0xC00000B7, 198, 220, 97, (194, 190, 186, 217, 218, 219, 241, 279, 280, 282)),
}
# io_uring_setup and clone3, whose arguments a filter cannot see, and memfd_secret.
_REFUSED_EVERYWHERE = (425, 435, 447)
_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_NUMBER, _MACHINE, _FIRST_ARGUMENT = 0, 4, 16
_X32, _NEW_USER = 0x40000000, 0x10000000


def program(machine: str) -> bytes:
    audit, new_socket, clone, unshare, refused = MACHINES[machine]
    # Each step is an operation, how many steps to skip if it is true and if false, and a value.
    allow, refuse = (_RETURN, 0, 0, 0x7FFF0000), (_RETURN, 0, 0, 0x50000 | errno.ENOSYS)
    steps = [(_LOAD, 0, 0, _MACHINE), (_IF_EQUAL, 1, 0, audit), refuse]
    steps += [(_LOAD, 0, 0, _NUMBER), (_IF_ANY_BIT, 0, 1, _X32), refuse]
    for number in (*refused, *_REFUSED_EVERYWHERE):
        steps += [(_IF_EQUAL, 0, 1, number), refuse]
    argument = (_LOAD, 0, 0, _FIRST_ARGUMENT)
    for number in (clone, unshare):
        steps += [(_IF_EQUAL, 0, 4, number), argument, (_IF_ANY_BIT, 0, 1, _NEW_USER)]
        steps += [refuse, allow]
    steps += [(_IF_EQUAL, 0, 4, new_socket), argument, (_IF_EQUAL, 2, 0, socket.AF_UNIX)]
    steps += [(_IF_EQUAL, 1, 0, socket.AF_INET), refuse, allow]
    return b"".join(struct.pack("HBBI", *step) for step in steps)
