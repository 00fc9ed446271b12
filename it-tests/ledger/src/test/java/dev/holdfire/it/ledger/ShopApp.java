package dev.holdfire.it.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.Holdfire;
import dev.holdfire.Outcome;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.DriverManager;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * The application in a {@link Replica}. A line of input is a call: a tool, its argument and how the
 * body behaves. A line of output is its result or its error.
 */
final class ShopApp {
  static final String HOLDING = "holding";

  private static final int RACING_THREADS = 4;

  private final Shop shop;
  private final Semaphore go = new Semaphore(0);

  private ShopApp(Path effects) {
    shop = new Shop(effects);
  }

  public static void main(String[] arguments) throws IOException {
    ShopApp app = new ShopApp(Path.of(arguments[0]));
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String[] words = (line + " plain plain").split(" ", -1);
      if (line.equals("go")) {
        app.go.release();
      } else {
        new Thread(() -> System.out.println(app.answer(words[0], words[1], words[2]))).start();
      }
    }
    System.exit(0);
  }

  private String answer(String command, String argument, String behaviour) {
    try {
      return String.valueOf(call(command, argument, behaviour));
    } catch (RuntimeException error) {
      return error.getClass().getSimpleName() + ": " + error.getMessage();
    }
  }

  private Object call(String command, String argument, String behaviour) {
    Shop.Body body = body(behaviour);
    return switch (command) {
      case "order" -> shop.order(argument, body);
      case "pay" -> shop.pay(argument, body);
      case "mail" -> shop.mail(argument, body);
      case "import" -> done(() -> shop.importAll(List.of(argument.split(",", -1)), body));
      case "upload" -> done(() -> shop.upload(InputStream.nullInputStream(), body));
      case "note" -> done(() -> noteAs(argument, body));
      case "checkout" -> done(() -> shop.checkout(argument, body("lose"), body));
      case "notify" -> shop.post(URI.create(argument), "secret body");
      case "read" -> shop.read();
      case "resolve" -> Holdfire.resolve(argument, Outcome.valueOf(behaviour));
      case "request" -> request(argument, body);
      case "race" -> race(Integer.parseInt(argument), behaviour);
      case "burst" -> burst(Integer.parseInt(argument), behaviour);
      case "drivers" -> DriverManager.drivers().map(ShopApp::describe).toList();
      default -> throw new IllegalArgumentException(command);
    };
  }

  private Shop.Body body(String behaviour) {
    return effect -> {
      if (behaviour.equals("hold-before")) {
        hold();
      }
      effect.run();
      switch (behaviour) {
        case "hold-after" -> hold();
        case "lose" -> throw new UncheckedIOException(new SocketTimeoutException("secret text"));
        default -> {}
      }
    };
  }

  private void noteAs(String tenant, Shop.Body body) {
    try (Holdfire.Scope unused = Holdfire.scope(tenant)) {
      shop.note("note", body);
    }
  }

  /** Two identical mails, then a payment that behaves as told, then one more mail. */
  private List<String> request(String id, Shop.Body payment) {
    try (Holdfire.Scope unused = Holdfire.request(id)) {
      return List.of(
          shop.mail("hello", Runnable::run),
          shop.mail("hello", Runnable::run),
          shop.pay("invoice", payment),
          shop.mail("goodbye", Runnable::run));
    }
  }

  /**
   * Several threads order each of the keys. Gives the answers that are neither result nor repeat.
   */
  private List<String> race(int keys, String prefix) {
    List<String> unexpected = new CopyOnWriteArrayList<>();
    Runnable racer =
        () ->
            IntStream.range(0, keys)
                .mapToObj(key -> answer("order", prefix + key, "plain"))
                .filter(answer -> !answer.matches("Order.*|RepeatBlocked.*still running.*"))
                .forEach(unexpected::add);
    atOnce(RACING_THREADS, i -> racer.run());
    return unexpected;
  }

  /** Each of so many threads orders a key of its own. Gives the refusals. */
  private List<String> burst(int threads, String prefix) {
    List<String> answers = new CopyOnWriteArrayList<>();
    atOnce(threads, i -> answers.add(answer("order", prefix + i, "plain")));
    return answers.stream().filter(answer -> !answer.startsWith("Order")).toList();
  }

  private static void atOnce(int threads, IntConsumer work) {
    IntStream.range(0, threads)
        .mapToObj(
            i -> CompletableFuture.runAsync(() -> work.accept(i), task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private void hold() {
    System.out.println(HOLDING);
    go.acquireUninterruptibly();
  }

  private static String done(Runnable call) {
    call.run();
    return "done";
  }

  private static String describe(Driver driver) {
    return driver.getClass().getName() + " of " + driver.getClass().getClassLoader().getName();
  }
}
