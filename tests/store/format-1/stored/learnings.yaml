schema_version: 3
prompt_chain_hash: 597d4354ee1e2c47e15149b3a79c445191bd5ef06d31d51ad00b25b600ac54b2
prompt_chain_hash_updated: '2027-01-04T12:44:31Z'
prompt_chain_parts:
  climb.yaml: bed0b7a98a3278936208509a006fd3058069900f9689e7bdde1b0551902fa747
  flow.yaml: 90a6a8f302bf2b73159434a1c77e9944bb087178afbf2353cef72f6a29f2a082
  the evaluation hash: 1c842a139d91c8af5dee76a439a2c9ab457329940bbeab3bbc3c720224e3256e
eval_baseline:
  mean_total: 0.0
  stdev_total: 0.0
  n_runs: 3
  established: '2027-01-04T12:44:31Z'
  chain_hash: 597d4354ee1e2c47e15149b3a79c445191bd5ef06d31d51ad00b25b600ac54b2
  git_sha: 503424219e2d56f4de0512610ef17cb9e4ae62a3
  higher_is_better: true
  allowance: 0
eval_stats:
  n_runs: 3
  mean_total: 0.0
  stdev_total: 0.0
  ci_95:
    - 0.0
    - 0.0
  stability: STABLE
  verdict:
  delta:
  welch_p:
  protocol: score_audit_v1
  computed: '2027-01-04T12:44:31Z'
run_history:
  - run_id: 1
    date: '2027-01-04T12:44:31Z'
    mode: workflow
    chain_hash: 597d4354ee1e2c47e15149b3a79c445191bd5ef06d31d51ad00b25b600ac54b2
    git_sha: 503424219e2d56f4de0512610ef17cb9e4ae62a3
    batch: 1
    findings:
      score: 0
  - run_id: 2
    date: '2027-01-04T12:44:31Z'
    mode: workflow
    chain_hash: 597d4354ee1e2c47e15149b3a79c445191bd5ef06d31d51ad00b25b600ac54b2
    git_sha: 503424219e2d56f4de0512610ef17cb9e4ae62a3
    batch: 1
    findings:
      score: 0
  - run_id: 3
    date: '2027-01-04T12:44:31Z'
    mode: workflow
    chain_hash: 597d4354ee1e2c47e15149b3a79c445191bd5ef06d31d51ad00b25b600ac54b2
    git_sha: 503424219e2d56f4de0512610ef17cb9e4ae62a3
    batch: 1
    findings:
      score: 0
