//! The modules ml, objdetect and dnn. `examples/opencv` runs a whole network.

use pontoon_opencv::cv::*;

use crate::oracle::Oracle;

#[test]
fn classifiers() -> pontoon::Result<()> {
    let mut py = Oracle::start();
    let [samples, labels] = &py.inputs(["samples", "labels"]);
    let mut predicts = |class: &str, model: &ml::StatModel| {
        let trained =
            format!("(m := cv2.ml.{class}_create(), m.train(samples, cv2.ml.ROW_SAMPLE, labels))[0]");
        py.fills(&format!("{trained}.predict(samples + 0.5)[1]"), |out| {
            assert!(model.train_samples(samples, ml::ROW_SAMPLE, labels)?);
            model.predict_with(&(samples + &Scalar::all(0.5))).results(out).call()
        });
    };
    predicts("SVM", &ml::SVM::create()?);
    predicts("KNearest", &ml::KNearest::create()?);
    predicts("NormalBayesClassifier", &ml::NormalBayesClassifier::create()?);
    predicts("RTrees", &ml::RTrees::create()?);
    predicts("Boost", &ml::Boost::create()?);
    py.fills("cv2.ml.EM_create().trainEM(samples)[1]", |out| {
        ml::EM::create()?.trainEM_with(samples).logLikelihoods(out).call()
    });
    py.finish(6);
    Ok(())
}

#[test]
fn detectors() -> pontoon::Result<()> {
    let mut py = Oracle::start();
    let [gray] = &py.inputs(["gray"]);
    let (mut code, mut large) = (Mat::new(), Mat::new());
    QRCodeEncoder::create()?.encode("pontoon", &mut code)?;
    resize_with(&code, &mut large, (200, 200)).interpolation(INTER_NEAREST).call()?;
    let encoded = "cv2.QRCodeEncoder_create().encode('pontoon')";
    py.gives(encoded, || Ok(code));
    let enlarged = format!("cv2.resize({encoded}, (200, 200), interpolation=cv2.INTER_NEAREST)");
    py.gives(&format!("cv2.QRCodeDetector().detect({enlarged})"), || {
        let mut corners: Vec<Point2f> = Vec::new();
        Ok((QRCodeDetector::new()?.detect(&large, &mut corners)?, corners))
    });
    py.gives("cv2.HOGDescriptor().compute(cv2.resize(gray, (64, 128)))", || {
        let (mut window, mut values) = (Mat::new(), Vec::new());
        resize(gray, &mut window, (64, 128))?;
        pontoon::Owned::<HOGDescriptor>::default().compute(&window, &mut values).map(|()| values)
    });
    py.finish(3);
    Ok(())
}

#[test]
fn networks() {
    let mut py = Oracle::start();
    let [color] = &py.inputs(["color"]);
    py.gives("cv2.dnn.blobFromImage(color, 0.5, (20, 10), (1, 2, 3), True)", || {
        dnn::blobFromImage_with(color)
            .scalefactor(0.5)
            .size((20, 10))
            .mean((1.0, 2.0, 3.0))
            .swapRB(true)
            .call()
    });
    py.gives("cv2.dnn.blobFromImages([color, color])", || dnn::blobFromImages(&[&**color; 2]));
    py.gives(
        "cv2.dnn.NMSBoxes([(0, 0, 9, 9), (1, 1, 9, 9), (20, 0, 5, 5)], [0.5, 0.9, 0.7], 0.1, 0.3)",
        || {
            let (boxes, mut kept) = ([(0, 0, 9, 9), (1, 1, 9, 9), (20, 0, 5, 5)].map(Rect::from), Vec::new());
            dnn::NMSBoxes(&boxes, &[0.5, 0.9, 0.7], 0.1, 0.3, &mut kept).map(|()| kept)
        },
    );
    py.finish(3);
}
