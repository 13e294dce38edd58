// Each tensor row's loop in C++. `src/bin/tensors.rs` has its twin.
#include <torch/nn.h>
#include <torch/optim.h>

namespace {

// What Rust's `black_box` does with a reference.
template <class T> void escape(T *pointer) { asm volatile("" : : "r"(&pointer) : "memory"); }

}  // namespace

extern "C" int64_t tensor_add(int64_t count) {
    at::Tensor left = torch::ones({1}), right = torch::ones({1});
    for (int64_t at = 0; at < count; ++at) {
        at::Tensor sum = left + right;
        escape(&sum);
    }
    return (left + right).item<int64_t>();
}

extern "C" int64_t tensor_view(int64_t count) {
    at::Tensor tensor = torch::ones({2, 3});
    for (int64_t at = 0; at < count; ++at) {
        at::Tensor view = tensor.view({3, 2});
        escape(&view);
    }
    return count;
}

extern "C" int64_t tensor_share(int64_t count) {
    at::Tensor tensor = torch::ones({2, 3});
    for (int64_t at = 0; at < count; ++at) {
        at::Tensor copy = tensor;
        escape(&copy);
    }
    return count;
}

extern "C" int64_t tensor_sizes(int64_t count) {
    at::Tensor tensor = torch::ones({2, 3});
    int64_t sum = 0;
    for (int64_t at = 0; at < count; ++at) {
        escape(&tensor);
        at::IntArrayRef sizes = tensor.sizes();
        sum += sizes[0] + sizes[1];
    }
    return sum;
}

extern "C" int64_t train_step(int64_t count) {
    static torch::nn::Linear hidden(32, 64), output(64, 10);
    static torch::optim::Adam optimizer({hidden->weight, hidden->bias, output->weight, output->bias});
    for (int64_t at = 0; at < count; ++at) {
        optimizer.zero_grad();
        at::Tensor inputs = torch::randn({16, 32}), targets = torch::randn({16, 10});
        at::mse_loss(output->forward(hidden->forward(inputs).relu()), targets).backward();
        optimizer.step();
    }
    return count;
}
