package dev.holdfire.agent.integration.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WaitingTest {
  private final Waiting waiting = new Waiting();
  private final Object task = new Object();

  @Test
  void aRejectedSubmissionIsKeptWhileItsTaskIsInTheQueueAndThenLetGo() {
    assertThat(reject()).isTrue();

    assertThat(waiting.review(task, true)).isTrue();
    assertThat(waiting.review(task, true)).isTrue();
    assertThat(waiting.review(task, false)).isTrue();
    assertThat(waiting.review(task, false)).isFalse();
  }

  @Test
  void aTaskThatIsRejectedOverAndOverIsWatchedOnce() {
    reject();

    assertThat(reject()).isFalse();
  }

  private boolean reject() {
    waiting.add(task, null, () -> 0);
    waiting.handlerBegins(task);
    return waiting.handlerEnded(task);
  }
}
