package dev.holdfire.agent.engine.call;

import dev.holdfire.agent.engine.journal.Claim;
import org.jspecify.annotations.Nullable;

/**
 * A claim that its call has yet to end. It can be listed without calling or allocating anything.
 */
final class HeldClaim {
  final Call call;
  final Claim claim;

  // Only Settlement uses these, under its lock.
  boolean isListed;
  @Nullable HeldClaim nextUnrecorded;

  HeldClaim(Call call, Claim claim) {
    this.call = call;
    this.claim = claim;
  }
}
