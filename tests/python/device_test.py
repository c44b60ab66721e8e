"""PyTorch's device "npu". These are skipped without PyTorch, which .ci/full installs."""

import ascsim
import pytest
from package_test import KERNEL

torch = pytest.importorskip("torch")


def test_operators_give_what_they_give_on_the_cpu():
    def compute(x):
        y = (x.t() @ x).tril().softmax(-1)
        y[1:, ::2] += x[:3, :2]
        image = torch.nn.functional.conv2d(y.view(1, 1, 4, 4), y[:2, :2].reshape(1, 1, 2, 2))
        return torch.cat([image.flatten(), y[y > 0.5], x.half().sort().values[0].float()])

    x = torch.arange(24.0).view(6, 4) / 50
    on_device = compute(x.to("npu:1"))
    assert on_device.device == torch.device("npu:1")
    assert torch.equal(on_device.cpu(), compute(x))
    assert torch.empty_like(x.t().npu()).is_contiguous()
    weights = torch.ones(3, device="npu", requires_grad=True)
    (weights * 3).sum().backward()
    assert weights.grad.tolist() == [3, 3, 3]


def test_a_kernel_is_timed_by_events_and_kept_within_its_tensors():
    kernels = ascsim.compile(KERNEL)
    x, y = torch.ones(256).npu(), torch.zeros(100).npu()
    start, end = torch.npu.Event(enable_timing=True), torch.npu.Event(enable_timing=True)
    with ascsim.Simulation(chip="910b4") as simulation:
        assert torch.npu.get_device_properties(0).cube_core_num == 20
        start.record()
        kernels.launch(1, ascsim.pointer(y), ascsim.pointer(x), True)
        end.record()
        assert start.elapsed_time(end) * 1000 == pytest.approx(simulation.summary["event_us"], abs=0.01)
        assert (y.sum().item(), simulation.findings) == (128, [])
        kernels.launch(3, ascsim.pointer(y), ascsim.pointer(x), True)
    assert {finding.kind for finding in simulation.errors} == {"out-of-bounds"}
    assert x.sum().item() == 256


def test_an_operator_of_the_vendor_is_computed_or_refused_by_name():
    import torch_npu

    x = torch.tensor([[1.0, 7.0]]).npu()
    assert torch_npu.npu_swiglu(x).item() == pytest.approx(7 * 0.7310586)
    assert torch_npu.npu_rms_norm(x, x[0])[0][0].tolist() == pytest.approx([1 / 5, 49 / 5])
    with pytest.raises(AttributeError, match="npu_quantize is not supported"):
        torch_npu.npu_quantize(x)
