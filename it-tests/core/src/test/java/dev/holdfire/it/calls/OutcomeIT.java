package dev.holdfire.it.calls;

import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.NotAppliedException;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.VersionConflictException;
import dev.holdfire.it.harness.ForkedTest;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.util.concurrent.CancellationException;

class OutcomeIT extends TicketCase {
  @Mutating(notAppliedOn = SocketException.class)
  String connectAndCreate(String title, @Incidental IOException failure) throws IOException {
    String answer = send(title);
    if (failure != null) {
      throw failure;
    }
    return answer;
  }

  @ForkedTest(bothWays = true)
  void aThrowLeavesTheWriteInDoubt() {
    assertWrite(this::create);
  }

  @ForkedTest(bothWays = true)
  void anErrorLeavesTheWriteInDoubt() {
    nextRun(
        () -> {
          throw new StackOverflowError();
        });
    thrown(StackOverflowError.class, () -> create(title));
    assertHeld(() -> create(title));
  }

  @ForkedTest(bothWays = true)
  void aCancellationLeavesTheWriteInDoubtAndTheInterruptSet() {
    nextRun(
        () -> {
          Thread.currentThread().interrupt();
          throw new CancellationException();
        });
    thrown(CancellationException.class, () -> create(title));
    assertHeld(() -> create(title));
    runs(() -> create(unique()));
    assertThat(Thread.interrupted()).isTrue();
  }

  @ForkedTest(bothWays = true)
  void theCallerGetsTheToolsOwnErrorUntouched() {
    RuntimeException error = new IllegalStateException("boom");
    StackTraceElement[] trace = error.getStackTrace();
    nextRunThrows(error);
    assertThatThrownBy(() -> create(title))
        .isSameAs(error)
        .hasNoCause()
        .hasNoSuppressedExceptions();
    assertThat(error.getStackTrace()).isEqualTo(trace);
  }

  @ForkedTest
  void anErrorWhoseOwnMethodsThrowStillReachesTheCallerAndHoldsTheWrite() {
    RuntimeException error = new Unprintable();
    nextRunThrows(error);
    assertThat(catchThrowable(() -> create(title)) == error).isTrue();
    assertThat(catchThrowable(() -> create(title)).getClass())
        .isEqualTo(RepeatBlockedException.class);
    assertThat(far.count()).isEqualTo(1);
  }

  @ForkedTest(bothWays = true)
  void notAppliedExceptionLetsTheWriteRunAgain() {
    reject(() -> create(title));
    runs(() -> create(title));
  }

  @ForkedTest
  void aVersionConflictIsNotApplied() {
    nextRunThrows(new VersionConflictException(7, "closed"));
    assertThat(thrown(VersionConflictException.class, () -> create(title)).currentVersion())
        .isEqualTo(7);
    runs(() -> create(title));
  }

  @ForkedTest
  void notAppliedExceptionAsACauseDoesNotCount() {
    nextRunThrows(new IllegalStateException(new NotAppliedException()));
    thrown(IllegalStateException.class, () -> create(title));
    refused(() -> create(title));
  }

  @ForkedTest
  void notAppliedOnMatchesTheClassAndItsSubclasses() throws IOException {
    thrown(SocketException.class, () -> connectAndCreate(title, new SocketException()));
    thrown(ConnectException.class, () -> connectAndCreate(title, new ConnectException()));
    assertThat(connectAndCreate(title, null)).isEqualTo("#3");
  }

  @ForkedTest
  void notAppliedOnMatchesNeitherACauseNorASuperclass() {
    thrown(
        IOException.class, () -> connectAndCreate(title, new IOException(new ConnectException())));
    refused(() -> connectAndCreate(title, null));
  }

  @ForkedTest
  void aReturnIsAppliedWhateverItsTextSays() {
    runs(() -> answerWithAnError(title));
    runs(() -> answerWithAnError(title));
  }

  @Mutating
  String answerWithAnError(String title) {
    send(title);
    return "{\"error\":\"SocketTimeoutException: timed out\"}";
  }

  private static final class Unprintable extends RuntimeException {
    @Override
    public String getMessage() {
      throw new UnsupportedOperationException();
    }

    @Override
    public synchronized Throwable getCause() {
      throw new UnsupportedOperationException();
    }
  }
}
