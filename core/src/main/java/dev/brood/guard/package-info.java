/**
 * Keeps a filter in step with the store that it describes. Start at {@link dev.brood.guard.Guard}.
 */
package dev.brood.guard;
