import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;

/** The JVM's own count of its collections, which owes nothing to the GC log. */
final class Collectors {
  /** Longer than the gap between two pauses of one concurrent cycle on a small heap. */
  private static final long QUIET_MILLIS = 400;

  private final GarbageCollectorMXBean[] beans =
      ManagementFactory.getGarbageCollectorMXBeans().toArray(new GarbageCollectorMXBean[0]);

  /** Collections so far. ZGC and Shenandoah also have beans that count each cycle's pauses; those are left out. */
  long collections() {
    long count = 0;
    for (GarbageCollectorMXBean bean : beans) {
      count += bean.getName().endsWith("Pauses") ? 0 : bean.getCollectionCount();
    }
    return count;
  }

  /**
   * Writes one `NAME<tab>COUNT` line for each bean, and stops the JVM.
   *
   * <p>A concurrent cycle may still be running, and writing allocates, so the file is rewritten until the counts in it
   * have held for a while. Nothing allocates between the last check and the halt.
   */
  void writeCountsAndHalt(String path) throws IOException, InterruptedException {
    Runtime runtime = Runtime.getRuntime();
    long written;
    do {
      written = total();
      StringBuilder text = new StringBuilder();
      for (GarbageCollectorMXBean bean : beans) {
        text.append(bean.getName()).append('\t').append(bean.getCollectionCount()).append('\n');
      }
      try (OutputStream file = new FileOutputStream(path)) {
        file.write(text.toString().getBytes(StandardCharsets.UTF_8));
      }
      Thread.sleep(QUIET_MILLIS);
    } while (total() != written);
    runtime.halt(0);
  }

  private long total() {
    long count = 0;
    for (GarbageCollectorMXBean bean : beans) {
      count += bean.getCollectionCount();
    }
    return count;
  }
}
