# Edit this file, then: kubectl apply --server-side -k deploy/kubernetes. See docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: driftwatch

resources: [base]

# Keep this order: git-sync must also reach the workers that postgres adds.
components:
  - components/monitoring # needs the Prometheus Operator
  # - components/postgres
  # - components/git-sync

images:
  - name: driftwatch
    newName: REGISTRY/driftwatch
    newTag: 0.1.0

# The project, as one flat folder of at most 1 MiB. git-sync takes its place.
configMapGenerator:
  - name: driftwatch
    files:
      - project/driftwatch.yaml
      - project/cases.yaml
      # - project/baseline.json
    options:
      disableNameSuffixHash: true # a change is reloaded in place, and cuts off no run
