// libtorch prints every element of a tensor. For a large one, this prints the summary that Python does.
#pragma once
#include <torch/csrc/autograd/function.h>
#include <torch/types.h>

#include <cstdio>

namespace __layer {

class Summary {
    static constexpr int64_t edge = 3, line_width = 80;
    // The elements that are shown, on the CPU.
    at::Tensor shown;
    at::IntArrayRef sizes;
    const char *format = "%.4f";
    size_t width = 1;

    std::string fraction(double value) const {
        if (!std::isfinite(value)) return value != value ? "nan" : value < 0 ? "-inf" : "inf";
        char text[32];
        std::snprintf(text, sizeof text, format, value);
        return text;
    }

    std::string text_of(const c10::Scalar &value) const {
        if (value.isBoolean()) return value.toBool() ? "True" : "False";
        if (value.isIntegral(false)) return value.toDouble() < 0 ? std::to_string(value.toLong()) : std::to_string(value.toUInt64());
        auto both = value.toComplexDouble();
        return fraction(both.real()) + (value.isComplex() ? (std::signbit(both.imag()) ? "" : "+") + fraction(both.imag()) + "j" : "");
    }

    void choose_format() {
        at::Tensor measured = shown.flatten();
        if (shown.is_floating_point()) {
            measured = measured.to(at::kDouble);
            measured = measured.masked_select(measured.isfinite() & measured.ne(0));
            bool is_whole = measured.equal(measured.ceil()), is_empty = measured.numel() == 0;
            double least = is_empty ? 1 : measured.abs().min().item<double>(), most = is_empty ? 1 : measured.abs().max().item<double>();
            format = most / least > 1000 || most > 1e8 || least < 1e-4 ? "%.4e" : is_whole ? "%#.0f" : "%.4f";
        }
        for (int64_t at = 0; at != measured.numel(); ++at) width = std::max(width, text_of(measured[at].item()).size());
    }

    std::string rows(const at::Tensor &part, int64_t indent) const {
        if (part.dim() == 0) {
            std::string text = text_of(part.item());
            return std::string(width - std::min(width, text.size()), ' ') + text;
        }
        std::vector<std::string> items;
        for (const at::Tensor &item : part.unbind()) items.push_back(rows(item, indent + 1));
        if (sizes[sizes.size() - part.dim()] > 2 * edge) items.insert(items.begin() + edge, part.dim() == 1 ? " ..." : "...");
        size_t per_line = part.dim() == 1 ? std::max<int64_t>(1, (line_width - indent) / int64_t(width + 2)) : 1;
        std::string text = "[", new_line = "," + std::string(std::max<int64_t>(1, part.dim() - 1), '\n') + std::string(indent + 1, ' ');
        for (size_t at = 0; at != items.size(); ++at) text += (at == 0 ? "" : at % per_line ? ", " : new_line) + items[at];
        return text + "]";
    }

public:
    explicit Summary(const at::Tensor &tensor) : shown(tensor.detach()), sizes(tensor.sizes()) {
        for (int64_t axis = 0; axis != shown.dim(); ++axis)
            if (sizes[axis] > 2 * edge) shown = at::cat({shown.narrow(axis, 0, edge), shown.narrow(axis, -edge, edge)}, axis);
        shown = shown.cpu();
        choose_format();
    }

    std::string with(const std::vector<std::string> &remarks) const {
        std::string text = "tensor(" + rows(shown, 7);
        for (const std::string &remark : remarks) {
            bool fits = text.size() - text.rfind('\n') + remark.size() + 3 <= line_width;
            text += (fits ? ", " : ",\n       ") + remark;
        }
        return text + ")";
    }
};

inline std::ostream &print_tensor(std::ostream &stream, const at::Tensor &tensor) {
    bool is_plain = tensor.layout() == c10::kStrided && !tensor.is_nested() && !tensor.is_quantized() && !tensor.is_meta();
    if (!is_plain || tensor.numel() <= 1000) return stream << tensor;
    std::vector<std::string> remarks;
    c10::ScalarType dtype = tensor.scalar_type();
    if (!tensor.is_cpu()) remarks.push_back("device='" + tensor.device().str() + "'");
    if (dtype != c10::get_default_dtype_as_scalartype() && dtype != c10::kLong && dtype != c10::kBool && dtype != c10::kComplexFloat)
        remarks.push_back("dtype=torch." + std::string(c10::getDtypeNames(dtype).first));
    if (tensor.requires_grad()) remarks.push_back(tensor.grad_fn() ? "grad_fn=<" + tensor.grad_fn()->name() + ">" : "requires_grad=True");
    return stream << Summary(tensor).with(remarks);
}

}  // namespace __layer
