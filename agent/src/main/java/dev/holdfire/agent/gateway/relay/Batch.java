package dev.holdfire.agent.gateway.relay;

import dev.holdfire.agent.gateway.wire.Failure;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import dev.holdfire.agent.gateway.wire.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Gathers the answers to the members of a batch, which the gateway has sent one by one. */
final class Batch {
  private final Reply whole;
  private final List<RawJson> answers = new ArrayList<>();
  private final List<Runnable> whenClosed = new CopyOnWriteArrayList<>();
  private int open;

  Batch(int size, Reply whole) {
    this.open = size;
    this.whole = whole;
    whole.whenClosed(() -> whenClosed.forEach(Runnable::run));
  }

  Reply newMember() {
    return new Reply() {
      private boolean hasEnded;

      @Override
      public boolean send(Message message) {
        synchronized (Batch.this) {
          if (message.isAnswer()) {
            return !hasEnded && answers.add(message.json());
          }
        }
        return whole.send(message);
      }

      @Override
      public void fail(Failure failure, @Nullable Message error) {
        if (error != null) {
          send(error);
        }
        end();
      }

      @Override
      public void end() {
        synchronized (Batch.this) {
          open -= hasEnded ? 0 : 1;
          if (!hasEnded && open == 0) {
            finish();
          }
          hasEnded = true;
        }
      }

      @Override
      public void whenClosed(Runnable action) {
        whenClosed.add(action);
      }
    };
  }

  private void finish() {
    if (!answers.isEmpty()) {
      whole.send(new Message(RawJson.array(answers)));
    }
    whole.end();
  }
}
