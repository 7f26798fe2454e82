package dev.brood.cli.dedup;

import dev.brood.KeyRules;
import dev.brood.cli.shell.Units;

/**
 * What decides which lines are repeats. Runs that share a state must agree on all of it.
 *
 * @param rate the share of new lines that may be dropped, or {@link #EXACT}
 */
record DedupMode(double rate, WindowLength window, KeyRules rules) {
  static final double EXACT = 0;

  boolean isExact() {
    return rate == EXACT;
  }

  boolean forgets() {
    return window.lines() > 0 || window.millis() > 0;
  }

  /** As the user would type them. */
  String asOptions() {
    String options =
        (isExact() ? "" : " --rate " + Units.formatRate(rate))
            + (forgets() ? " --window " + window : "")
            + (rules.ignoreCase() ? " --ignore-case" : "")
            + (rules.trim() ? " --trim" : "");
    return options.isEmpty() ? "no --rate, --window, --ignore-case or --trim" : options.strip();
  }
}
