# The manual's drawings, and the checks of its links.
FIGURE_PYTHON := $(BUILD)/figures-venv/bin/python

.PHONY: figures lint-docs
figures: ## Redraw the SVG files of docs/figures whose sources have changed
	@.ci/install-packages graphviz fonts-liberation python3-venv
	@$(MAKE) $(FIGURE_PYTHON)
	@docs/figures/draw.sh $(FIGURE_PYTHON)

# Debian has no package of WaveDrom.
$(FIGURE_PYTHON):
	python3 -m venv $(BUILD)/figures-venv
	$@ -m pip install --quiet wavedrom==2.0.3.post3 || { rm -r $(BUILD)/figures-venv; exit 1; }

lint-docs:
	@docs/check-links.sh
	@docs/figures/draw.sh --check
