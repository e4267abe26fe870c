import pytest

import kernelc


@pytest.fixture(params=["vulkan", "interpreter"])
def device(request):
    return kernelc.default_device() if request.param == "vulkan" else kernelc.Interpreter()


@pytest.fixture
def glsl():
    """Compiles the declarations and the body of a shader that has four invocations; its body starts on line 5."""
    def compile(declarations, body, **options):
        source = ("#version 450\nlayout(local_size_x = 4) in;\n" + declarations.replace("\n", " ")
                  + "\nvoid main() { uint i = gl_GlobalInvocationID.x;\n" + body + "\n}")
        return kernelc.compile(source=source, language="glsl", **options).kernels["main"]
    return compile


@pytest.fixture
def scale(glsl):
    return glsl("""layout(push_constant) uniform Gain { float gain; };
                   layout(binding = 0) readonly buffer Source { float source[]; };
                   layout(binding = 1) buffer Target { float target[]; };""",
                "if (i < target.length()) target[i] = gain * source[i];")
