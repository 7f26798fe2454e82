/**
 * Keeps a filter in step with the store that it describes. Start at {@link dev.brood.guard.Guard};
 * the head of {@code Coverage} explains why no stored key is missed.
 */
package dev.brood.guard;
