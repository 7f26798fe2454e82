package dev.brood.server.session;

import org.jspecify.annotations.Nullable;

/**
 * The settings that commands obey.
 *
 * @param rate the false-positive rate of a filter that is given none
 * @param autoCreate whether an add to a missing key creates a filter
 * @param passwords null if clients need none
 */
public record Policy(
    double rate, boolean autoCreate, @Nullable Passwords passwords, Limits limits) {
  /** What a client may do before it gives a password. */
  public Access initialAccess() {
    return passwords == null ? Access.FULL : Access.NONE;
  }
}
