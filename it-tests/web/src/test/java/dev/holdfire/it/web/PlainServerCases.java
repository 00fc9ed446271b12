package dev.holdfire.it.web;

import dev.holdfire.it.harness.ForkedTest;
import org.junit.jupiter.api.Tag;

/** These servers start quickly, so they also run without the agent and under another setting. */
abstract class PlainServerCases extends ServedCases {
  @Override
  @ForkedTest(bothWays = true)
  void aRepeatGetsTheFirstResult() {
    super.aRepeatGetsTheFirstResult();
  }

  @Override
  @Tag("slow")
  @ForkedTest(settings = "scope-from=header:X-Tenant")
  void aHeaderNamesTheTenant() {
    super.aHeaderNamesTheTenant();
  }
}
