/**
 * What the cuckoo filter adds to the engine: counts of repeats, removal, bulk adds, merging and its
 * file.
 */
package dev.brood.internal.multiset;
