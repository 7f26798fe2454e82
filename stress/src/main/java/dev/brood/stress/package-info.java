/**
 * jcstress tests of the lookups that take no lock. In each, one thread changes a real filter
 * through the public API while another looks up keys that stay stored, and no key may be missed.
 * {@code stress/run} runs them.
 */
package dev.brood.stress;
