# The Coq theory, and the checker extracted from it. Nothing else in the build needs Coq.

THEORY := $(BUILD)/theory
THEORY_COPIES := $(patsubst theory/%,$(THEORY)/%,$(wildcard theory/*.v theory/*/*.v))
DRIVER_COPIES := $(patsubst theory/driver/%,$(THEORY)/%,$(wildcard theory/driver/*.ml))

.PHONY: theory test-theory
theory: $(BUILD)/sheafcheck-verify $(THEORY)/theorems.txt ## the proofs and the proved checker

# coqc and ocamlopt write beside their input, so they work on copies. An unchanged copy keeps
# its date, so that a rebase does not compile it again.
$(THEORY_COPIES): $(THEORY)/%: theory/%
	@mkdir -p $(@D) && { cmp -s $< $@ || cp $< $@; }

$(DRIVER_COPIES): $(THEORY)/%: theory/driver/%
	@mkdir -p $(@D) && cp $< $@

$(THEORY)/%.vo: $(THEORY)/%.v
	cd $(THEORY) && coqc -q -noglob -Q . Sheafcheck $*.v

$(THEORY)/theorems.txt: $(THEORY_COPIES:.v=.vo) theory/list-theorems
	theory/list-theorems $(THEORY) > $@

# No checker is built from a theory with a gap in it. Extract.v writes checker.ml.
$(BUILD)/sheafcheck-verify: $(THEORY)/Extract.vo $(THEORY)/theorems.txt $(DRIVER_COPIES)
	cd $(THEORY) && ocamlfind ocamlopt -inline 100 -package zarith,yojson -linkpkg -o ../$(@F) \
		big.ml hashing.ml checker.mli checker.ml json_reader.ml csv_reader.ml reader.ml main.ml

test-theory: theory $(BUILD)/sheafcheck ## verify the program's reports with the proved checker
	$(PYTEST) tests/theory

TEST_TARGETS += test-theory

# A module needs those that it requires. They are found without coqdep, so that no other goal
# needs Coq.
$(THEORY)/requirements.mk: $(THEORY_COPIES:$(THEORY)/%=theory/%)
	@mkdir -p $(@D)
	@grep '^From Sheafcheck Require' $^ | \
		sed -E 's/^theory\/(.*)\.v:From Sheafcheck Require \w+/\1:/; s/\.$$//; s/\./\//g' | \
		sed -E 's/[A-Za-z/]+/$$(THEORY)\/&.vo/g' > $@

ifeq ($(filter clean help,$(MAKECMDGOALS)),)
include $(THEORY)/requirements.mk
endif
