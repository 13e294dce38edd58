// c10d's reducer, which averages gradients in buckets while the backward pass goes on.
#pragma once
#include <torch/csrc/distributed/c10d/reducer.hpp>

namespace __layer {

namespace detail {

// Later versions have added parameters.
template <class Reducer, class... Arguments> std::unique_ptr<Reducer> make_reducer(const Arguments &...arguments) {
    if constexpr (std::is_constructible_v<Reducer, Arguments...>) return std::make_unique<Reducer>(arguments...);
    else if constexpr (sizeof...(Arguments) == 11) return make_reducer<Reducer>(arguments..., std::vector<int64_t>());
    else if constexpr (sizeof...(Arguments) < 16) return make_reducer<Reducer>(arguments..., false);
    else TORCH_CHECK(false, "this version of libtorch has a reducer that the preset does not know");
}

}  // namespace detail

class Reducer {
    std::unique_ptr<c10d::Reducer> reducer;

public:
    // Its buckets are memory of its own, so c10d's threads touch no tensor that Rust can reach.
    Reducer(c10::intrusive_ptr<c10d::Backend> backend, const std::vector<at::Tensor> &parameters, bool finds_unused) {
        auto group = c10::make_intrusive<c10d::ProcessGroup>(backend->getRank(), backend->getSize());
        auto kind = c10d::ProcessGroup::strToBackendType(backend->getBackendName());
        group->setBackend(parameters.at(0).device().type(), kind, backend);
        group->setDefaultBackend(kind);
        c10d::verify_params_across_processes(group, parameters, std::nullopt);
        int64_t first = c10d::kDefaultFirstBucketBytes, rest = c10d::kDefaultBucketBytesCap;
        auto buckets = std::get<0>(c10d::compute_bucket_assignment_by_size(parameters, {size_t(first), size_t(rest)}));
        // Gradients come roughly in the reverse order of their parameters.
        std::reverse(buckets.begin(), buckets.end());
        reducer = detail::make_reducer<c10d::Reducer>(parameters, buckets, group, std::vector<bool>(parameters.size()), rest,
                                                      finds_unused, false, std::unordered_map<size_t, std::string>(), first);
    }

    void backward(const at::Tensor &loss) const {
        reducer->prepare_for_forward();
        reducer->rebuild_buckets();
        reducer->prepare_for_backward({loss});
        loss.backward();
        reducer->check_finalized();
    }
};

}  // namespace __layer
