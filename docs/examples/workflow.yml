# A GitHub Actions workflow that tests your own kernels. It expects the package that `make deb`
# makes on Debian 12 in your repository's tools/, and tests that `make test` runs.
name: kernels
on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y ./tools/heddle_*.deb g++ make ocl-icd-opencl-dev
      - run: heddle run --device model:ulx3s --check --timeout 600 --junit kernels.xml -- make test
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: kernels
          path: kernels.xml
