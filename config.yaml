# Everything that ships. Your own file (--configfile) is merged over this one and needs only what differs.
# docs/reference.md lists every key.

run: [demo]

shard_size: null # the most recordings in one job; null grows from 400 to 2,000 with the corpus
folds_per_job: 5 # fine-tuning takes one fold a job

corpora:
  synthetic: {format: synthetic}
  svd: {format: svd, path: data/svd} # phonascope fetch svd
  voiced: {format: voiced, path: data/voiced} # phonascope fetch voiced
  avfad: {format: avfad, path: data/avfad} # your own copy, from its authors

features:
  # Tirronen, Kadiri and Alku (2023): 16 kHz, silence removed, peak normalised, averaged over time.
  mfcc: {type: mfcc}
  mfcc_glottal: {type: mfcc_glottal}
  wav2vec2_base: {type: encoder, model: facebook/wav2vec2-base-960h}
  wav2vec2_large: {type: encoder, model: facebook/wav2vec2-xlsr-53-espeak-cv-ft} # or facebook/wav2vec2-large-xlsr-53
  hubert_large: {type: encoder, model: facebook/hubert-large-ls960-ft}
  waveform: {type: waveform}

  # Martínez, Ribas and Lleida: every frame of the whole recording, at four rates.
  frames_8k: &frames
    type: mfcc
    rate: 8000
    filters: 40
    coefficients: 30
    pooling: frames
    shift_ms: 10
    window: hamming
    mel_scale: htk
    pre_emphasis: 0.97
    silence_db: null
    normalise: false
  frames_16k: {<<: *frames, rate: 16000}
  frames_22k: {<<: *frames, rate: 22050, filters: 20, coefficients: 20} # the paper's 30 cannot come from 20 filters
  frames_48k: {<<: *frames, rate: 48000, filters: 120, coefficients: 25}

  whisper_small: {type: encoder, model: openai/whisper-small} # or whisper-tiny or whisper-base

  # The parts of `fusion`.
  wav2vec2_base_early: &early
    {type: encoder, model: facebook/wav2vec2-base-960h, layers: [1, 2, 3], silence_db: null, precision: fast}
  whisper_small_early: {<<: *early, model: openai/whisper-small, layers: [2, 3, 4]}
  glottal_measures: {type: glottal_measures}

  voice_measures: {type: voice_measures} # those of `phonascope measure`

  # The standard sets of openSMILE; they need the `opensmile` extra.
  egemaps: {type: opensmile, set: egemaps}
  compare: {type: opensmile, set: compare}

  # For systems of your own.
  mfcc_moments: {type: mfcc, coefficients: 20, pooling: [mean, sd, skewness, kurtosis]}
  wide_spectrum: {type: spectrum, rate: 32000, filters: 64, shift_ms: 10}
  clinical: {type: clinical} # f0, jitter, shimmer, HNR and CPPS from Praat; needs the `praat` extra

systems:
  mfcc_ovo: &light {features: [mfcc], classifier: svm_ovo, folds_per_job: 20} # a fold takes less than a job's start
  mfcc_ovr: {<<: *light, classifier: svm_ovr}
  mfcc_hier: {<<: *light, classifier: svm_hierarchical}
  glottal_hier: {<<: *light, features: [mfcc_glottal], classifier: svm_hierarchical}
  wav2vec2_base_hier: {features: [wav2vec2_base], classifier: svm_hierarchical}
  wav2vec2_large_hier: {features: [wav2vec2_large], classifier: svm_hierarchical}
  hubert_large_hier: {features: [hubert_large], classifier: svm_hierarchical}
  wav2vec2_large_finetuned:
    features: [waveform]
    classifier: {type: finetuned_hierarchical, model: facebook/wav2vec2-xlsr-53-espeak-cv-ft}
  wav2vec2_base_finetuned: # small enough for a CPU
    features: [waveform]
    classifier:
      type: finetuned_hierarchical
      model: facebook/wav2vec2-base-960h
      head: all_layers
      freeze_convolutions: true
      learning_rate: 0.00003
      warmup: 0.1
      batch_size: 8
      crop_seconds: 0.8
      epochs: 2
  gmm_8k: {features: [frames_8k], classifier: gmm}
  gmm_16k: {features: [frames_16k], classifier: gmm}
  gmm_22k: {features: [frames_22k], classifier: gmm}
  gmm_48k: {features: [frames_48k], classifier: gmm}
  egemaps_logistic: {features: [egemaps], classifier: logistic, folds_per_job: 20}
  egemaps_forest: {features: [egemaps], classifier: forest, folds_per_job: 10}
  egemaps_boosting: {features: [egemaps], classifier: boosting, folds_per_job: 10}
  compare_logistic: {features: [compare], classifier: logistic}
  fusion: &fusion # the recommended system
    features: [wav2vec2_base_early, whisper_small_early, glottal_measures]
    classifier: &robust {type: svm_fusion, costs: [2], altered_copies: 2, balance: overlap, max_rows: 6000}
    conditions: [noise, room, phone]
    shared_band: true
  fusion_unweighted: # lets age and sex count, as published systems do
    <<: *fusion
    classifier: {<<: *robust, balance: weight}

studies:
  demo: # synthetic voices: it shows that everything runs, and nothing about patients
    corpus: synthetic
    systems: [mfcc_ovo, mfcc_hier, wav2vec2_base_hier]

  hierarchical: &first_paper
    paper: hierarchical
    corpus: svd
    task: a_n
    cohort: {min_age: 19, max_age: 60, untreated: true}
    classes:
      healthy: [healthy]
      hyperfunctional: [Hyperfunktionelle Dysphonie]
      paresis: [Rekurrensparese]
    split_by: sex
    folds: {count: 5, repeats: 4}
    systems:
      [mfcc_ovo, mfcc_ovr, mfcc_hier, glottal_hier, wav2vec2_base_hier, wav2vec2_large_hier, hubert_large_hier]
  finetuned:
    <<: *first_paper
    systems: [wav2vec2_large_finetuned]

  wideband: &second_paper
    paper: wideband
    corpus: svd
    task: phrase
    classes: &detection {healthy: [healthy], disordered: ["*"]}
    folds: {by: speaker_number, count: 5}
    systems: [gmm_8k, gmm_16k, gmm_22k, gmm_48k]
  wideband_sweep: # chooses each system's filters, coefficients and Gaussians on AVFAD first
    <<: *second_paper
    sweep: {corpus: avfad, task: "005"}

  screening:
    corpus: svd
    task: phrase
    classes: *detection
    folds: {count: 5, repeats: 4}
    systems: [fusion]
    measures: voice_measures

  baselines: # what a reviewer asks for beside a new system; needs the `opensmile` extra
    corpus: svd
    task: phrase
    classes: *detection
    folds: {count: 5, repeats: 4}
    models: false
    systems:
      [fusion_unweighted, mfcc_hier, glottal_hier, wav2vec2_base_hier, gmm_16k,
       egemaps_logistic, egemaps_forest, egemaps_boosting, compare_logistic]
