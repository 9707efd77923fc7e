#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace stallscope::image {

struct Color {
    double red = 0;
    double green = 0;
    double blue = 0;
    double alpha = 1;

    constexpr Color with_alpha(double opacity) const { return {red, green, blue, opacity}; }
};

constexpr Color rgb(unsigned code) {
    return {(code >> 16U) / 255.0, ((code >> 8U) & 255U) / 255.0, (code & 255U) / 255.0};
}

constexpr Color mix(const Color& a, const Color& b, double share_of_b) {
    const auto between = [&](double x, double y) { return x + ((y - x) * share_of_b); };
    return {between(a.red, b.red), between(a.green, b.green), between(a.blue, b.blue)};
}

inline constexpr Color white = rgb(0xffffff);
inline constexpr Color ink = rgb(0x1f2933);
inline constexpr Color muted = rgb(0x616e7c);
inline constexpr Color alarm = rgb(0xcc3f45);
inline constexpr Color axis_grey = rgb(0x9aa5b1);
inline constexpr Color grid_grey = rgb(0xe4e7eb);

/// Ten hues, and then the same ten lighter, darker and in between.
constexpr Color series_color(std::size_t number) {
    constexpr std::array hues{rgb(0x3b6ea5), rgb(0xe8842c), rgb(0x3f9b6b), rgb(0xcc3f45), rgb(0x8763b5),
                              rgb(0x39aebd), rgb(0xd4b32a), rgb(0xd977ad), rgb(0x8c6248), rgb(0x7b8794)};
    constexpr std::array tints{0.0, 0.55, -0.45, 0.28, -0.22, 0.75};
    const double tint = tints[number / hues.size() % tints.size()];
    return mix(hues[number % hues.size()], tint > 0 ? white : Color{}, tint > 0 ? tint : -tint);
}

/// From pale to dark, so that it keeps its order in grey and for the colour-blind.
inline Color heat_color(double share) {
    constexpr std::array stops{rgb(0xfdf5d8), rgb(0xfbc56f), rgb(0xee7d45),
                               rgb(0xc03a5b), rgb(0x6f1d73), rgb(0x1f0f45)};
    const double position = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    return mix(stops[below], stops[below + 1], position - static_cast<double>(below));
}

} // namespace stallscope::image
