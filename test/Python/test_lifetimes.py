import concurrent.futures
import gc
import itertools
import subprocess
import sys
import threading
import weakref

import numpy as np
import pytest

import kernelc

ADD = """(define-shader add (:compute :workgroup-size (4)) (&uniform (n :int) (data (:array :int) :storage :read-write))
           (dotimes (trip n) (incf (aref data (x (global-invocation-id))))))"""


def compile_add(**options):
    return kernelc.compile(source=ADD, language="clsl", **options)


@pytest.mark.parametrize("order", list(itertools.permutations(range(4)))[::3])
def test_objects_die_in_any_order(order):
    device = kernelc.Device()
    program, data = compile_add(device=device), kernelc.zeros(8, np.int32, device=device)
    kernel, part = program.kernels["add"], data[4:]
    kernel.launch(2, n=3, data=data)
    gone, objects = weakref.ref(device), [device, program, data, kernel]
    del device, program, data, kernel
    for index in order:
        objects[index] = None
    assert part.numpy().tolist() == [3] * 4
    del part
    assert gone() is None


def test_a_finalizer_in_a_cycle_gets_an_error_for_what_is_dead():
    outcomes = []

    class Holder:
        def __del__(self):
            try:
                outcomes.append(self.data.numpy().tolist())
            except kernelc.Error:
                outcomes.append("dead")

    holder = Holder()
    holder.data, holder.cycle = kernelc.zeros(1, device=kernelc.Device()), holder
    del holder
    gc.collect()
    assert outcomes in (["dead"], [[0]])


def test_threads_share_a_kernel_and_a_device():
    kernel = compile_add().kernels["add"]

    def work(n):
        data = kernelc.zeros(4, np.int32)
        for _ in range(200):
            kernel.launch(1, n=n, data=data)
            kernel.launch(1, n=n, data=kernelc.zeros(4, np.int32))
        return data.numpy().tolist()

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(4))) == [[200 * n] * 4 for n in range(4)]


def test_a_wait_releases_the_gil():
    device = kernelc.Interpreter(step_limit=50_000_000)
    kernel, data = compile_add(device=device, optimize=False).kernels["add"], kernelc.zeros(4, np.int32, device=device)
    kernel.launch(1, n=1, data=data)
    has_run, may_run = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: may_run.wait() and has_run.set())
    interval = sys.getswitchinterval()
    # The other thread then runs only if this one lets go.
    sys.setswitchinterval(1000)
    try:
        other.start()
        may_run.set()
        with pytest.raises(kernelc.DeviceError):
            kernel.launch(1, n=2**31 - 1, data=data)
        assert has_run.is_set()
    finally:
        sys.setswitchinterval(interval)
        other.join()


def run_script(text):
    head = f"import kernelc, numpy as np\nkernel = kernelc.compile(source={ADD!r}, language='clsl').kernels['add']\n"
    done = subprocess.run([sys.executable, "-c", head + text], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_python_exits_with_work_queued():
    assert run_script("data = kernelc.zeros(4096, np.int32)\n"
                      "for _ in range(600): kernel.launch(1024, n=10, data=data)\nprint('queued')") == "queued\n"


def test_ctrl_c_leaves_the_device_free():
    assert run_script("""
import signal, threading
signal.signal(signal.SIGALRM, signal.default_int_handler)
data = kernelc.zeros(4, np.int32)
kernel.launch(0, n=0, data=data)
for _ in range(1000):
    try:
        signal.setitimer(signal.ITIMER_REAL, 1e-4)
        while True:
            kernel.launch(0, n=0, data=data)
    except KeyboardInterrupt:
        pass
other = threading.Thread(target=data.numpy, daemon=True)
other.start()
other.join(60)
print(other.is_alive())
""") == "False\n"


def test_a_forked_child_is_told_why_it_has_no_device():
    assert "spawn" in run_script("""
import os, warnings
warnings.simplefilter("ignore")
data = kernelc.zeros(4, np.int32)
if os.fork() == 0:
    try:
        data.numpy()
    except kernelc.DeviceError as error:
        print(error, flush=True)
    os._exit(0)
os.wait()
""")
