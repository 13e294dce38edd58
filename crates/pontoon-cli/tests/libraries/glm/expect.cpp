#include <cstdio>
#include <glm/ext.hpp>
using namespace glm;

int main() {
    mat4 view = translate(mat4(1), vec3(0, 0, -5));
    view = rotate(rotate(view, 0.2f, vec3(-1, 0, 0)), 0.3f, vec3(0, 1, 0));
    mat4 camera = perspective(pi<float>() / 4, 4.f / 3, 0.1f, 100.f) * view * scale(mat4(1), vec3(0.5f));
    vec4 p = camera * vec4(1, 2, 3, 1);
    std::printf("%.4f %.4f %.4f %.4f\n", p.x, p.y, p.z, length(p));
}
