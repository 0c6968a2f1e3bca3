"""The commands that compile and run Java, using class data sharing (CDS).

A short Java run spends most of its time loading the JDK's own classes. So the classes that javac
and typical solutions load are parsed once, into archives that each new JVM maps.
"""

import shlex
from pathlib import Path

from judging.sandbox import PROGRAM_DIR, SHARED_DIR

YOUNG_GENERATION_MB = 32  # added to the limit, so that one array can fill the old generation
# An archive that a newer JDK cannot use is skipped, with a warning on standard output.
FLAGS = ("-XX:-UsePerfData", "-Dfile.encoding=UTF-8", "-Xlog:disable")
RUN_FLAGS = (*FLAGS, "-XX:+UseSerialGC")
TYPICAL_SOLUTION = """
import java.io.*; import java.math.*; import java.util.*; import java.util.stream.*;
public class Typical {
    record Pair(int a, long b) {}
    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner("1 2 0.5 word\\nline");
        List<Pair> pairs = new ArrayList<>(List.of(new Pair(in.nextInt(), in.nextLong())));
        pairs.sort(Comparator.comparingInt(Pair::a).thenComparing((x, y) -> 0));
        System.out.printf("%.3f %s %d%n", in.nextDouble(), in.next() + in.nextLine() + 1 + 2L, 3);
        var reader = new BufferedReader(new InputStreamReader(System.in));
        new StreamTokenizer(reader).nextToken();
        var out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
        int[] numbers = Arrays.stream("2 1".split("\\\\s+")).mapToInt(Integer::parseInt).toArray();
        Arrays.sort(numbers);
        out.println(IntStream.of(numbers).mapToObj(String::valueOf).collect(Collectors.joining()));
        Map<Integer, Long> counts = new TreeMap<>(new HashMap<>());
        counts.merge(new StringTokenizer("a").countTokens(), new Random().nextLong(), Long::sum);
        for (Collection<Integer> items : List.of(new ArrayDeque<Integer>(), new TreeSet<Integer>(),
                new PriorityQueue<Integer>(), new LinkedList<Integer>(), new HashSet<Integer>()))
            out.println(items.add(new BigDecimal(BigInteger.TEN.pow(30)).signum()) + " " + items);
        out.flush();
    }
}
"""


def _build_javac_command(*extra_jvm_flags: str) -> str:
    jvm_flags = (*RUN_FLAGS, "-Xmx1g", "-Xss64m", "-XX:TieredStopAtLevel=1", *extra_jvm_flags)
    options = " ".join(f"-J{flag}" for flag in jvm_flags)
    return f"javac {options} -encoding UTF-8 -proc:none -d classes"


def _build_archive_command(list_command: str) -> str:
    """Return a command that prints a CDS archive of the classes that `list_command` lists."""
    dump = "-Xshare:dump -XX:SharedClassListFile=list -XX:SharedArchiveFile=archive"
    return (
        f"printf %s {shlex.quote(TYPICAL_SOLUTION)} >Typical.java"
        f" && {{ {list_command} && java {' '.join(FLAGS)} -XX:+UseG1GC -Xmx256m {dump}; }} >&2"
        " && cat archive"
    )


LIST_CLASSES = "-XX:DumpLoadedClassList=list"
JAR_BUILDER = Path(__file__).with_name("jar_builder.py").read_text()
MAKE_JAR = f'python3 -I -S -c {shlex.quote(JAR_BUILDER)} "$SOURCE"'
ARCHIVES = {
    "javac.jsa": _build_archive_command(f"{_build_javac_command(LIST_CLASSES)} Typical.java"),
    "java.jsa": _build_archive_command(  # from a jar, since opening one loads many classes
        f"{_build_javac_command()} Typical.java && {MAKE_JAR}"
        f" && java {' '.join(RUN_FLAGS)} {LIST_CLASSES} -jar main.jar"
    ),
}
JAVAC = _build_javac_command(f"-XX:SharedArchiveFile={SHARED_DIR}/javac.jsa")
COMPILE = f'{JAVAC} "$SOURCE" && {MAKE_JAR}'
RUN = (
    *("java", *RUN_FLAGS, f"-XX:SharedArchiveFile={SHARED_DIR}/java.jsa"),
    *("-DONLINE_JUDGE=true", "-XX:+ExitOnOutOfMemoryError", "-XX:ActiveProcessorCount=1"),
    *("-Xmx{heap_mb}m", f"-Xmn{YOUNG_GENERATION_MB}m", "-Xss{stack_kb}k"),
    *("-jar", f"{PROGRAM_DIR}/main.jar"),
)
