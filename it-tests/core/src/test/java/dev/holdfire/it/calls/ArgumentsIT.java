package dev.holdfire.it.calls;

import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.ForkedTest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

class ArgumentsIT extends ToolCase {
  private Consumer<Object> body = argument -> {};

  @Mutating
  void store(String title, Object argument) {
    body.accept(argument);
    far.send(title);
  }

  @Mutating
  void log(String title, @Incidental Instant at, String... tags) {
    far.send(title);
  }

  @ForkedTest(bothWays = true)
  void aRepeatWithRebuiltArgumentsIsHeldAndOneThatDiffersDeepInsideRuns() {
    record Line(String sku, BigDecimal price) {}
    assertMatchedByValue(sku -> Map.of("lines", List.of(new Line(sku, new BigDecimal("9.99")))));
  }

  @ForkedTest
  void aCyclicArgumentIsMatched() {
    assertMatchedByValue(
        label -> {
          Link first = new Link(label, null);
          first.next = new Link("second", first);
          return first;
        });
  }

  @ForkedTest
  void aCollectionThatHoldsItselfIsMatched() {
    assertMatchedByValue(
        label -> {
          Map<String, Object> map = new HashMap<>();
          map.put(label, List.of(map));
          return map;
        });
  }

  @ForkedTest
  @Tag("slow")
  void aChainOfAMillionLinksIsMatchedToItsEnd() {
    assertMatchedByValue(
        label -> {
          Link chain = new Link(label, null);
          for (int i = 0; i < 1_000_000; i++) {
            chain = new Link(null, chain);
          }
          return chain;
        });
  }

  @ForkedTest
  void aSharedGraphWithCountlessPathsIsMatched() {
    assertMatchedByValue(
        label -> {
          Object graph = label;
          for (int i = 0; i < 200; i++) {
            graph = List.of(graph, graph);
          }
          return graph;
        });
  }

  @ForkedTest
  void aHugeArgumentIsMatchedToItsLastByte() {
    assertMatchedByValue(
        label -> {
          byte[] upload = new byte[16 << 20];
          upload[upload.length - 1] = (byte) label.charAt(0);
          return upload;
        });
  }

  @ForkedTest
  void anArgumentsOwnMethodsAreNeverCalled() {
    AtomicInteger calls = Touchy.CALLS;
    assertMatchedByValue(Touchy::new);
    assertThat(calls).hasValue(0);
  }

  @ForkedTest(bothWays = true)
  void oneShotArgumentsReachTheToolUnread() throws IOException {
    InputStream bytes = new ByteArrayInputStream(new byte[] {1, 2});
    Iterator<String> iterator = List.of("a").iterator();
    Stream<String> stream = Stream.of("a");
    ByteBuffer buffer = ByteBuffer.wrap(new byte[] {1, 2});
    AtomicInteger supplied = new AtomicInteger();
    Supplier<Integer> lazy = supplied::incrementAndGet;

    runs(() -> store(title, List.of(bytes, iterator, stream, buffer, lazy)));

    assertThat(bytes.readAllBytes()).containsExactly(1, 2);
    assertThat(iterator.next()).isEqualTo("a");
    assertThat(stream).containsExactly("a");
    assertThat(buffer.remaining()).isEqualTo(2);
    assertThat(supplied).hasValue(0);
  }

  @ForkedTest
  void aStreamIsTheSameArgumentAfterItWasReadAndAnotherStreamIsNot() {
    InputStream upload = new ByteArrayInputStream(new byte[] {1, 2});
    body = argument -> ((ByteArrayInputStream) argument).readAllBytes();
    lose(() -> store(title, upload));
    refused(() -> store(title, upload));
    runs(() -> store(title, new ByteArrayInputStream(new byte[] {1, 2})));
  }

  @ForkedTest
  void argumentsCountAsTheyWereOnEntry() {
    body = argument -> ((List<?>) argument).clear();
    lose(() -> store(title, new ArrayList<>(List.of("a"))));
    refused(() -> store(title, new ArrayList<>(List.of("a"))));
    runs(() -> store(title, new ArrayList<>()));
  }

  @ForkedTest
  void anArgumentThatAnotherThreadIsChangingNeverBreaksAFirstCall() {
    Map<Integer, Integer> shared = new HashMap<>();
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Integer> changes =
        onAnotherThread(
            () -> {
              int count = 0;
              for (; !done.get(); count++) {
                shared.put(count, count);
                shared.remove(count - 100);
              }
              return count;
            });
    try {
      for (int i = 0; i < 500; i++) {
        runs(() -> store(unique(), shared));
      }
    } finally {
      done.set(true);
      changes.join();
    }
  }

  @ForkedTest
  void incidentalParametersAreLeftOutAndVarargsAreNot() {
    lose(() -> log(title, Instant.ofEpochSecond(1), "a", "b"));
    refused(() -> log(title, Instant.ofEpochSecond(2), "a", "b"));
    runs(() -> log(title, Instant.ofEpochSecond(1), "ab"));
  }

  @ForkedTest
  void incidentalFieldsAndRecordComponentsAreLeftOut() {
    record Note(String subject, @Incidental String wording) {}
    assertMatchedByValue(subject -> new Note(subject, unique()));
    assertMatchedByValue(Stamped::new);
  }

  @ForkedTest
  void theReceiverCountsOnlyWhenNoArgumentIsLeft() {
    Basket mine = new Basket();
    Basket yours = new Basket();
    lose(() -> mine.add(title));
    refused(() -> yours.add(title));

    lose(() -> mine.checkOut("now"));
    refused(() -> mine.checkOut("at once"));
    runs(() -> yours.checkOut("now"));
  }

  private void assertMatchedByValue(Function<String, Object> argument) {
    lose(() -> store(title, argument.apply("a")));
    assertHeld(() -> store(title, argument.apply("a")));
    runs(() -> store(title, argument.apply("b")));
  }

  private final class Basket {
    @Mutating
    void add(String item) {
      far.send(item);
    }

    @Mutating
    void checkOut(@Incidental String remark) {
      far.send(remark);
    }
  }

  static final class Link {
    final String label;
    Link next;

    Link(String label, Link next) {
      this.label = label;
      this.next = next;
    }
  }

  static final class Stamped {
    final String subject;
    @Incidental final String stamp = unique();

    Stamped(String subject) {
      this.subject = subject;
    }
  }

  record Touchy(String value) {
    static final AtomicInteger CALLS = new AtomicInteger();

    @Override
    public String value() {
      throw touched();
    }

    @Override
    public boolean equals(Object other) {
      throw touched();
    }

    @Override
    public int hashCode() {
      throw touched();
    }

    @Override
    public String toString() {
      throw touched();
    }

    private static RuntimeException touched() {
      CALLS.incrementAndGet();
      return new IllegalStateException("not loaded");
    }
  }
}
