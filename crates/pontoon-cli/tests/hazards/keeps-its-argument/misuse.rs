// error[E0133]
#![forbid(unsafe_code)]
#![allow(unused)]

fn main() -> case::pontoon::Result<()> {
    let (mut recorder, mut values) = (case::Recorder::new(), vec![1]);
    recorder.attach(&mut values)?;
    recorder.put(2)?;
    assert_eq!(values, [1, 2]);
    Ok(())
}
