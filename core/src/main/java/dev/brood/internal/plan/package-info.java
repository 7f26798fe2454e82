/**
 * How a key count and a rate become tiers: the length of each tier's values, and how many it may
 * hold.
 */
package dev.brood.internal.plan;
