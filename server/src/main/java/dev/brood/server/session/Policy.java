package dev.brood.server.session;

import org.jspecify.annotations.Nullable;

/**
 * The settings that commands obey.
 *
 * @param rate the false-positive rate of a filter that is given none
 * @param autoCreate whether an add to a missing key creates a filter
 */
public record Policy(double rate, boolean autoCreate, @Nullable Password password, Limits limits) {}
