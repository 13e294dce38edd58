// Stores and back ends as pointers to their bases: c10's smart pointer is cast only by a template.
#pragma once
#include <torch/csrc/distributed/c10d/FileStore.hpp>
#include <torch/csrc/distributed/c10d/HashStore.hpp>
#include <torch/csrc/distributed/c10d/PrefixStore.hpp>
#include <torch/csrc/distributed/c10d/ProcessGroupGloo.hpp>
#include <torch/csrc/distributed/c10d/TCPStore.hpp>

namespace __layer {

inline c10::intrusive_ptr<c10d::Store> file_store(std::string path, int world_size) {
    return c10::make_intrusive<c10d::FileStore>(std::move(path), world_size);
}

inline c10::intrusive_ptr<c10d::Store> memory_store() { return c10::make_intrusive<c10d::HashStore>(); }

inline c10::intrusive_ptr<c10d::Store> prefix_store(std::string prefix, c10::intrusive_ptr<c10d::Store> store) {
    return c10::make_intrusive<c10d::PrefixStore>(std::move(prefix), std::move(store));
}

// With a `listener` it is the server, and takes over that socket.
inline c10::intrusive_ptr<c10d::Store> tcp_store(std::string host, uint16_t port, std::optional<int> listener,
                                                 std::optional<size_t> world_size, std::chrono::milliseconds timeout) {
    c10d::TCPStoreOptions options;
    options.port = port;
    options.isServer = listener.has_value();
    options.masterListenFd = listener;
    options.numWorkers = world_size;
    options.timeout = timeout;
    return c10::make_intrusive<c10d::TCPStore>(std::move(host), options);
}

inline c10::intrusive_ptr<c10d::Backend> gloo_backend(c10::intrusive_ptr<c10d::Store> store, int rank, int world_size,
                                                      const std::vector<std::string> &interfaces,
                                                      std::chrono::milliseconds timeout) {
    using Gloo = c10d::ProcessGroupGloo;
    auto options = Gloo::Options::create(timeout);
    for (const auto &name : interfaces) options->devices.push_back(Gloo::createDeviceForInterface(name));
    if (interfaces.empty()) options->devices.push_back(Gloo::createDefaultDevice());
    options->threads = 2 * int(options->devices.size());
    return c10::make_intrusive<Gloo>(store, rank, world_size, options);
}

}  // namespace __layer
