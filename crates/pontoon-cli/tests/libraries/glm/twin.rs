#![forbid(unsafe_code)]

use case::glm::{self, mat4, vec2, vec3, vec4};

fn camera(translate: f32, rotate: &vec2) -> case::pontoon::Result<mat4> {
    let projection = glm::perspective(glm::pi::<f32>()? * 0.25, 4.0f32 / 3.0, 0.1f32, 100.0f32)?;
    let mut view = glm::translate(&mat4::from(1.0f32), &vec3::from((0.0f32, 0.0f32, -translate)))?;
    view = glm::rotate(&view, rotate.y(), &vec3::from((-1.0f32, 0.0f32, 0.0f32)))?;
    view = glm::rotate(&view, rotate.x(), &vec3::from((0.0f32, 1.0f32, 0.0f32)))?;
    let model = glm::scale(&mat4::from(1.0f32), &vec3::from(0.5f32))?;
    Ok(projection * view * model)
}

fn main() -> case::pontoon::Result<()> {
    let p = camera(5.0, &vec2::from((0.3f32, 0.2f32)))? * vec4::from((1.0f32, 2.0f32, 3.0f32, 1.0f32));
    println!("{:.4} {:.4} {:.4} {:.4}", p.x(), p.y(), p.z(), glm::length(&p)?);
    Ok(())
}
