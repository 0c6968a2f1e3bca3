<?xml version="1.0" encoding="UTF-8"?>
<fps version="1.2">
  <item>
    <title><![CDATA[Staircase]]></title>
    <time_limit unit="ms"><![CDATA[300]]></time_limit>
    <memory_limit unit="mb"><![CDATA[128]]></memory_limit>
    <img>
      <src><![CDATA[/upload/image/stairs.png]]></src>
      <base64><![CDATA[iVBORw0KGgoAAAANSUhEUgAAAIIAAABaAQMAAABOoBz8AAAABlBMVEX///9GbqrsqC7TAAAANklEQVR42mNgGAWDAPD//9/AwIQhPCrCwMDA/P//g9HQwCHy//+P0dDAIWL//99oaJAgQi0AAAqvCyHOUHbNAAAAAElFTkSuQmCC]]></base64>
    </img>
    <description><![CDATA[<p>Step <i>k</i> of a staircase takes <i>k</i> bricks. How many do <b>all</b> $n$ steps take?</p>
<p><img src="/upload/image/stairs.png" alt=""></p>]]></description>
    <input><![CDATA[<p>One integer n (1 &le; n &le; 10<sup>9</sup>).</p>]]></input>
    <output><![CDATA[<p>The number of bricks.</p>]]></output>
    <sample_input><![CDATA[4]]></sample_input>
    <sample_output><![CDATA[10]]></sample_output>
    <test_input name="small"><![CDATA[1
]]></test_input>
    <test_output name="small"><![CDATA[1
]]></test_output>
    <test_input name="large"><![CDATA[1000000000
]]></test_input>
    <test_output name="large"><![CDATA[500000000500000000
]]></test_output>
    <hint><![CDATA[<p>The answer may not fit in an <code>int</code>.</p>]]></hint>
    <solution language="Python"><![CDATA[n = int(input())
print(n * (n + 1) // 2)
]]></solution>
  </item>
  <item>
    <title><![CDATA[Any Divisor]]></title>
    <time_limit unit="s"><![CDATA[0.3]]></time_limit>
    <memory_limit unit="kb"><![CDATA[65536]]></memory_limit>
    <description><![CDATA[<p>Given a composite $n \le 10^6$, print any divisor $d$ with $1 &lt; d &lt; n$.</p>]]></description>
    <sample_input><![CDATA[12]]></sample_input>
    <sample_output><![CDATA[4]]></sample_output>
    <test_input><![CDATA[35]]></test_input>
    <test_output><![CDATA[7]]></test_output>
    <test_input><![CDATA[1000000]]></test_input>
    <test_output><![CDATA[1000]]></test_output>
    <solution language="Python"><![CDATA[n = int(input())
print(next(d for d in range(2, n) if n % d == 0))
]]></solution>
    <spj language="C"><![CDATA[#include <stdio.h>

int main(int argc, char *argv[]) {
    long n, d;
    FILE *input = fopen(argv[1], "r"), *output = fopen(argv[3], "r");
    if (fscanf(input, "%ld", &n) != 1 || fscanf(output, "%ld", &d) != 1) return 1;
    return d > 1 && d < n && n % d == 0 ? 0 : 1;
}
]]></spj>
  </item>
</fps>
