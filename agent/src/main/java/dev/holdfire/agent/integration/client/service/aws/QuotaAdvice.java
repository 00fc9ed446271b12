package dev.holdfire.agent.integration.client.service.aws;

import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned.ToReturned;

/** The last places before a retry costs quota, which other callers of the client rely on. */
final class QuotaAdvice {
  private QuotaAdvice() {}

  /** A strategy comes here once it has found the failure retryable. */
  static final class Strategy {
    private Strategy() {}

    @Advice.OnMethodExit(inline = false)
    @ToReturned
    static boolean exit(@Advice.Return boolean isOutOfAttempts) {
      return isOutOfAttempts || ApiCall.isStoppedHere();
    }
  }

  /** A policy's capacity is the last of its conditions. */
  static final class Policy {
    private Policy() {}

    @Advice.OnMethodEnter(inline = false, skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter() {
      return ApiCall.isStoppedHere();
    }
  }
}
