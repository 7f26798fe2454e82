/** What structures take on the heap, how much they may take, and scratch space for batches. */
package dev.brood.internal.memory;
