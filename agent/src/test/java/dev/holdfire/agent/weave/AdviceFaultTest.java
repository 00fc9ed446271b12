package dev.holdfire.agent.weave;

import static dev.holdfire.agent.weave.AdviceEvents.bug;
import static dev.holdfire.agent.weave.WovenLibrary.PACKAGE;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.HoldfireException;
import dev.holdfire.agent.CapturedLog;
import dev.holdfire.agent.weave.WovenLibrary.Version;
import dev.holdfire.agent.weave.hook.Hook;
import example.Broken;
import example.couriers.Van;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdviceFaultTest {
  private static final String LOSS = "is not protected where";

  @RegisterExtension final CapturedLog log = new CapturedLog();

  private int runs;

  @BeforeEach
  void forgetEvents() {
    AdviceEvents.SEEN.clear();
  }

  static final class FailsAround {
    @Advice.OnMethodEnter(inline = false, skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter() {
      return bug().isEmpty();
    }

    @Advice.OnMethodExit(inline = false)
    @AssignReturned.ToReturned
    static String exit() {
      return bug();
    }
  }

  @Test
  void aFaultAroundAMethodChangesNothingAndIsLoggedOnceForEachPlace() throws Throwable {
    WovenLibrary library = around(FailsAround.class);

    assertThat(send(library)).isEqualTo("sent 1");
    assertThat(send(library)).isEqualTo("sent 2");

    assertThat(losses())
        .satisfiesExactly(
            line ->
                assertThat(line).contains(PACKAGE + "Van", "FailsAround#enter", "IndexOutOfBounds"),
            line -> assertThat(line).contains("FailsAround#exit", "a write may be repeated"));
  }

  static final class FailsToDecide {
    static boolean filter(boolean wish, Object self) {
      return bug().isEmpty();
    }

    @Advice.OnMethodExit(inline = false)
    @AssignReturned.AsScalar(skipOnDefaultValue = false)
    @AssignReturned.ToReturned
    static boolean exit(@Advice.Origin String method, @Advice.Return boolean wish) {
      return bug().isEmpty();
    }
  }

  static final class FailsToRewrite {
    @Advice.OnMethodEnter(inline = false)
    @AssignReturned.AsScalar(skipOnDefaultValue = false)
    @AssignReturned.ToArguments(@AssignReturned.ToArguments.ToArgument(0))
    static boolean enter(@Advice.Origin String method, @Advice.Argument(0) boolean wish) {
      return bug().isEmpty();
    }
  }

  @Test
  void theLibraryKeepsItsOwnDecision() throws Throwable {
    String depot = PACKAGE + "Depot";
    WovenLibrary library =
        new WovenLibrary(
            Version.COMPILED,
            new Hook.Around(depot, named("decide"), FailsToDecide.class),
            new Hook.Around(depot, named("decide"), FailsToRewrite.class),
            new Hook.AtCall(
                depot, named("retries"), Hook.When.AFTER, "decide", FailsToDecide.class, "filter"));

    assertThat(library.call("retries", true)).isEqualTo(true);
    assertThat(library.call("retries", false)).isEqualTo(false);
    assertThat(losses()).hasSize(3);
  }

  static final class FailsToOpenOnce {
    private static boolean hasFailed;

    @Advice.OnMethodEnter(inline = false)
    static void enter() {
      if (!hasFailed) {
        hasFailed = true;
        bug();
      }
      AdviceEvents.SEEN.add("opened");
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit() {
      AdviceEvents.SEEN.add("closed");
    }
  }

  @Test
  void whatFailedToOpenIsNotClosedAndTheNextCallIsProtectedAgain() throws Throwable {
    WovenLibrary library = around(FailsToOpenOnce.class);
    Supplier<String> nesting =
        () -> {
          try {
            return (String) send(library);
          } catch (Throwable error) {
            throw new AssertionError(error);
          }
        };

    assertThat(library.call("send", nesting)).isEqualTo("sent 1");
    assertThat(AdviceEvents.SEEN).isEmpty();

    send(library);
    assertThat(AdviceEvents.SEEN).containsExactly("opened", "closed");
  }

  static final class Replacing {
    static Object before(Supplier<String> application, Object van) {
      return bug() + application.get();
    }

    static Object after(Supplier<String> application, Object van) {
      try {
        return application.get();
      } finally {
        bug();
      }
    }

    static Object faultless(Supplier<String> application, Object van) {
      return application.get();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"before", "after"})
  void aReplacedCallIsMadeExactlyOnce(String when) throws Throwable {
    WovenLibrary library = instead(Replacing.class, when);

    assertThat(send(library)).isEqualTo("sent 1");
    assertItsErrorPasses(library);

    assertThat(runs).isEqualTo(2);
    assertThat(losses()).singleElement().asString().contains("Replacing#" + when);
  }

  static final class Skipping {
    @Advice.OnMethodEnter(inline = false, skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.Argument(0) Supplier<String> application) {
      return application.get() != null;
    }
  }

  @Test
  void anErrorOfTheReplacedCallIsNoFault() {
    assertItsErrorPasses(instead(Replacing.class, "faultless"));

    assertThat(runs).isEqualTo(1);
    assertThat(losses()).isEmpty();
  }

  @Test
  void theApplicationsErrorPassesAdviceThatRunsItInPlaceOfAMethod() {
    WovenLibrary library = around(Skipping.class);

    assertThatThrownBy(() -> library.call("send", new Broken()))
        .isInstanceOf(IllegalStateException.class);
    assertThat(losses()).isEmpty();
  }

  @Test
  void aCallThatCannotBeSeenIsNeverMadeAgain() {
    WovenLibrary library = instead(UnseenCallAdvice.class, "call");

    assertThatThrownBy(() -> send(library)).isInstanceOf(UnsupportedOperationException.class);
    assertThat(runs).isEqualTo(1);
    assertThat(losses()).hasSize(1);
  }

  static final class Refusing {
    private static int calls;

    @Advice.OnMethodEnter(inline = false)
    static void enter() throws IOException {
      switch (calls++) {
        case 0 -> throw new IOException("stopped");
        case 1 -> throw new HoldfireException("refused", "id", null);
        default -> throw new Van.Breakdown();
      }
    }
  }

  static final class Rethrowing {
    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Thrown Throwable error) throws Throwable {
      if (error != null) {
        throw new IllegalStateException("told", error);
      }
    }
  }

  @Test
  void whatAdviceThrowsOnPurposeReachesTheLibrary() {
    WovenLibrary library = around(Refusing.class);

    assertThatThrownBy(() -> send(library)).isInstanceOf(IOException.class);
    assertThatThrownBy(() -> send(library)).isInstanceOf(HoldfireException.class);
    assertThatThrownBy(() -> send(library))
        .extracting(error -> error.getClass().getSimpleName())
        .isEqualTo("Breakdown");
    assertThatThrownBy(() -> around(Rethrowing.class).call("send", new Broken()))
        .hasMessage("told");

    assertThat(runs).isZero();
    assertThat(losses()).isEmpty();
  }

  static final class Unlinkable {
    static final String STATE = bug();

    static Object call(Supplier<String> application, Object van) {
      return STATE + application.get();
    }
  }

  @Test
  void adviceThatCannotBeLinkedLeavesTheCallAsItWas() throws Throwable {
    assertThat(send(instead(Unlinkable.class, "call"))).isEqualTo("sent 1");
    assertThat(losses()).singleElement().asString().contains("ExceptionInInitializerError");
  }

  private void assertItsErrorPasses(WovenLibrary library) {
    RuntimeException own = new NullPointerException();
    Supplier<String> failing =
        () -> {
          runs++;
          throw own;
        };
    assertThatThrownBy(() -> library.call("send", failing)).isSameAs(own);
  }

  private Object send(WovenLibrary library) throws Throwable {
    return library.call("send", (Supplier<String>) () -> "sent " + ++runs);
  }

  private List<String> losses() {
    return log.text().lines().filter(line -> line.contains(LOSS)).toList();
  }

  private static WovenLibrary around(Class<?> advice) {
    return new WovenLibrary(
        Version.COMPILED, new Hook.Around(PACKAGE + "Van", named("drive"), advice));
  }

  private static WovenLibrary instead(Class<?> advice, String method) {
    return new WovenLibrary(
        Version.COMPILED,
        new Hook.AtCall(PACKAGE + "Van", named("drive"), Hook.When.INSTEAD, "get", advice, method));
  }
}
