package dev.holdfire.it.declaring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.it.calls.ToolCase;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import java.util.concurrent.SubmissionPublisher;

/** Each tool has a class of its own, since a warning comes once, perhaps as the class loads. */
class WarningIT extends ToolCase {
  @ForkedTest
  void aMethodWithBothAnnotationsIsMutating() {
    class Tool {
      @Mutating
      @ReadOnly
      void undecided(String title) {
        far.send(title);
      }
    }
    assertWrite(new Tool()::undecided);
    assertLogged("undecided", "@Mutating", "@ReadOnly");
  }

  @ForkedTest
  void aBadDedupeIsLoggedWithAGoodOne() {
    class Tool {
      @Mutating(dedupe = "ten minutes")
      void badDedupe(String title) {
        far.send(title);
      }
    }
    assertWrite(new Tool()::badDedupe);
    assertLogged("badDedupe", "dedupe", "ten minutes", "10m");
  }

  @ForkedTest
  void aBadBudgetIsLoggedWithAGoodOne() {
    class Tool {
      @ReadOnly(budget = "-5s")
      void badBudget(String title) {
        far.send(title);
      }
    }
    assertRead(new Tool()::badBudget);
    assertLogged("badBudget", "budget", "-5s", "30s");
  }

  @ForkedTest
  void aNegativeCapIsLogged() {
    class Tool {
      @ReadOnly(maxAttempts = -1)
      void badCap(String title) {
        far.send(title);
      }
    }
    assertRead(new Tool()::badCap);
    assertLogged("badCap", "maxAttempts");
  }

  @ForkedTest
  void aMissingProbeIsLogged() {
    class Tool {
      @Mutating(probe = "nowhere")
      void unprobed(String title) {
        far.send(title);
      }
    }
    assertWrite(new Tool()::unprobed);
    assertLogged("unprobed", "nowhere", "ProbeResult");
  }

  @ForkedTest
  void aProbeOfTheWrongTypeIsLoggedAndNeverCalled() {
    class Tool {
      @Mutating(probe = "exists")
      void misprobed(String title) {
        far.send(title);
      }

      @SuppressWarnings("UnusedMethod") // Named as the probe.
      boolean exists(String title) {
        return far.send(title).isEmpty();
      }
    }
    assertWrite(new Tool()::misprobed);
    assertLogged("misprobed", "exists", "ProbeResult");
  }

  @ForkedTest
  void aSecondKeyIsLogged() {
    class Tool {
      @Mutating
      void twoKeys(@IdempotencyKey String first, @IdempotencyKey String second) {
        far.send(first + second);
      }
    }
    lose(() -> new Tool().twoKeys(title, "a"));
    refused(() -> new Tool().twoKeys(title, "a"));
    assertLogged("twoKeys", "@IdempotencyKey");
  }

  @ForkedTest
  void aToolThatReturnsASubtypeOfALazyTypeIsLeftWhole() {
    SubmissionPublisher<String> events = new SubmissionPublisher<>();
    class Tool {
      @Mutating(dedupe = "1h")
      SubmissionPublisher<String> publish(String title) {
        far.send(title);
        return events;
      }
    }
    assertNoTool(new Tool()::publish);
    assertThat(new Tool().publish(title)).isSameAs(events);
    assertLogged("publish", "not protected");
  }

  private static void assertLogged(String... words) {
    assertThat(Fork.log().lines()).anySatisfy(line -> assertThat(line).contains(words));
  }
}
