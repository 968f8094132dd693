"""Threads that each make many tiny system calls spend their time passing the interpreter's lock.

They finish sooner in turns. Hold this only round such calls, never while waiting for anything.
"""

import threading

one_at_a_time = threading.Lock()
