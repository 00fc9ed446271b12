package example.couriers;

import java.util.function.Supplier;

public class Van {
  public int miles;

  public String drive(Supplier<String> application) {
    miles++;
    return application.get();
  }

  public String plate() {
    return "plate";
  }

  public Extra extra() {
    return null;
  }

  public static class Extra {}

  public static class Breakdown extends RuntimeException {}
}
