package dev.holdfire.it.reactive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Exported;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.OnEachJdk;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.atomic.AtomicInteger;
import org.reactivestreams.FlowAdapters;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

/** What needs a whole process: exported spans, and a class path with no reactive library. */
class ProcessIT {
  @OnEachJdk
  void eachSubscriptionIsOneSpanAndAssemblingIsNone(Jdk jdk) throws Exception {
    try (Collector collector = new Collector()) {
      collector.exporting(jdk).withAgent().run(Spans.class).succeeded();
      List<Exported> spans = collector.spans();
      assertThat(spans)
          .extracting(
              span ->
                  span.name() + " " + span.holdfire("attempt") + " " + span.holdfire("decision"))
          .containsExactly(
              "execute_tool mono 1 ran",
              "holdfire.retry_stopped null null",
              "execute_tool mono 2 refused",
              "execute_tool uni 1 ran",
              "execute_tool write 1 ran");
      assertThat(spans.subList(0, 3))
          .extracting(span -> span.holdfire("invocation.id"))
          .containsOnly(spans.get(0).holdfire("invocation.id"));
      assertThat(spans.get(1).holdfire("retry.source")).isEqualTo("reactor");
      assertThat(spans.get(4).span().getParentSpanId()).isEmpty();
    }
  }

  @OnEachJdk
  void publishersOfNoLibraryAreRefusedAndReplayed(Jdk jdk) throws Exception {
    String classPath =
        String.join(
            File.pathSeparator,
            homeOf(Plain.class),
            homeOf(Publisher.class),
            Jvm.ANNOTATIONS.toString());
    Jvm.Result result =
        Jvm.on(jdk).withAgent().launch("-cp", classPath, Plain.class.getName()).succeeded();
    assertThat(result.out().lines())
        .containsExactly(
            "[a, b, end]",
            "[a, b, end]",
            "[IOException]",
            "[RepeatBlockedException]",
            "[a, b, end]",
            "[a, b, end]",
            "[IOException]",
            "[RepeatBlockedException]",
            "4 writes");
  }

  private static String homeOf(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
  }

  static final class Spans {
    public static void main(String[] arguments) {
      LazyDesk lost = new LazyDesk(LazyDesk.Style.LAZY).losing(1);
      Mono<List<Object>> unusedEarly = Shape.MONO.call(lost);
      Shape.MONO.call(lost).retry().onErrorComplete().block();
      Mono<List<Object>> unusedHeldBack = Shape.MONO.call(lost);
      Shape.MONO.call(lost).onErrorComplete().block();
      Shape.UNI.call(new LazyDesk(LazyDesk.Style.FUTURE)).map(items -> new Desk().write()).block();
    }
  }

  static final class Plain {
    private static final AtomicInteger WRITES = new AtomicInteger();

    public static void main(String[] arguments) {
      List<String> keys = List.of("applied", "applied", "lost", "lost");
      keys.forEach(key -> System.out.println(signalsOf(flow(key))));
      keys.forEach(
          key -> System.out.println(signalsOf(FlowAdapters.toFlowPublisher(streams(key)))));
      System.out.println(WRITES + " writes");
    }

    @Mutating
    static Flow.Publisher<String> flow(@IdempotencyKey String key) {
      return write(key);
    }

    @Mutating
    static Publisher<String> streams(@IdempotencyKey String key) {
      return FlowAdapters.toPublisher(write(key));
    }

    private static Flow.Publisher<String> write(String key) {
      return subscriber -> {
        WRITES.incrementAndGet();
        try (SubmissionPublisher<String> answers = new SubmissionPublisher<>(Runnable::run, 4)) {
          answers.subscribe(subscriber);
          if (key.equals("lost")) {
            answers.closeExceptionally(new IOException());
          } else {
            answers.submit("a");
            answers.submit("b");
          }
        }
      };
    }

    /** Asks for one item at a time. */
    private static List<String> signalsOf(Flow.Publisher<String> publisher) {
      List<String> signals = new ArrayList<>();
      publisher.subscribe(
          new Flow.Subscriber<>() {
            private Flow.Subscription subscription;

            @Override
            public void onSubscribe(Flow.Subscription given) {
              subscription = given;
              subscription.request(1);
            }

            @Override
            public void onNext(String item) {
              signals.add(item);
              subscription.request(1);
            }

            @Override
            public void onError(Throwable error) {
              signals.add(error.getClass().getSimpleName());
            }

            @Override
            public void onComplete() {
              signals.add("end");
            }
          });
      return signals;
    }
  }
}
