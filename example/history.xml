<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">
  <!-- An invented history, for make demo. -->
  <siteinfo>
    <sitename>Example</sitename>
    <dbname>examplewiki</dbname>
  </siteinfo>
  <page>
    <title>Example Mill</title>
    <ns>0</ns>
    <id>1</id>
    <revision>
      <id>101</id>
      <timestamp>2026-03-01T12:00:00Z</timestamp>
      <contributor><username>Example</username><id>1</id></contributor>
      <comment>New article</comment>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="381" xml:space="preserve">{{Infobox building|name=Example Mill|built=1847}}
'''Example Mill''' is a former watermill on the [[River Example]]. It was built in 1847 and ground wheat until 1931.&lt;ref&gt;County survey of mills, 1974.&lt;/ref&gt;

== Building ==
The mill has three storeys of brick under a slate roof. Its wheel, {{convert|5|m|ft}} across, was removed in 1950, and the race was filled in two years later.</text>
    </revision>
    <revision>
      <id>102</id>
      <parentid>101</parentid>
      <timestamp>2026-03-02T12:00:00Z</timestamp>
      <contributor><username>Example</username><id>1</id></contributor>
      <comment>Later use</comment>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="456" xml:space="preserve">{{Infobox building|name=Example Mill|built=1847}}
'''Example Mill''' is a former watermill on the [[River Example]]. It was built in 1847 and ground wheat until 1931.&lt;ref&gt;County survey of mills, 1974.&lt;/ref&gt;

== Building ==
The mill has three storeys of brick under a slate roof. Its wheel, {{convert|5|m|ft}} across, was removed in 1950, and the race was filled in two years later.

The county council bought the building in 1979 and uses it as an archive.</text>
    </revision>
  </page>
  <page>
    <title>Example Bay Hotel</title>
    <ns>0</ns>
    <id>2</id>
    <revision>
      <id>103</id>
      <timestamp>2026-03-03T12:00:00Z</timestamp>
      <contributor><username>Example</username><id>1</id></contributor>
      <comment>New article</comment>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="131" xml:space="preserve">'''Example Bay Hotel''' is a hotel with 84 rooms on the north shore of [[Example Bay]]. It opened in 1962 and was extended in 1988.</text>
    </revision>
    <revision>
      <id>104</id>
      <parentid>103</parentid>
      <timestamp>2026-03-04T12:00:00Z</timestamp>
      <contributor><username>Example</username><id>1</id></contributor>
      <comment>Facilities</comment>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="401" xml:space="preserve">'''Example Bay Hotel''' is a hotel with 84 rooms on the north shore of [[Example Bay]]. It opened in 1962 and was extended in 1988.

== Facilities ==
Nestled on a breathtaking stretch of coast, the hotel offers guests an unforgettable experience of world-class luxury. Its award-winning restaurant boasts exquisite cuisine, and its dedicated staff go above and beyond to make every stay truly special.</text>
    </revision>
  </page>
  <page>
    <title>Example Analytics</title>
    <ns>0</ns>
    <id>3</id>
    <revision>
      <id>105</id>
      <timestamp>2026-03-05T12:00:00Z</timestamp>
      <contributor><username>Example</username><id>1</id></contributor>
      <comment>New article</comment>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="428" xml:space="preserve">'''Example Analytics''' is a leading global provider of innovative, cutting-edge data solutions that empower businesses of all sizes to unlock their full potential.

== Products ==
The company's best-in-class platform delivers seamless integration and unparalleled performance. With a passionate team of world-class experts, Example Analytics is committed to excellence and to exceeding the expectations of its valued customers.</text>
    </revision>
  </page>
  <page>
    <title>The Examples</title>
    <ns>0</ns>
    <id>4</id>
    <revision>
      <id>106</id>
      <timestamp>2026-03-06T12:00:00Z</timestamp>
      <contributor><username>Example</username><id>1</id></contributor>
      <comment>New article</comment>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="194" xml:space="preserve">'''The Examples''' are a legendary rock band, widely loved for their electrifying live shows and their timeless, critically acclaimed masterpieces, which have captivated fans all over the world.</text>
    </revision>
    <revision>
      <id>107</id>
      <parentid>106</parentid>
      <timestamp>2026-03-07T12:00:00Z</timestamp>
      <contributor><username>Example</username><id>1</id></contributor>
      <comment>Tag</comment>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="222" xml:space="preserve">{{Peacock|date=March 2026}}
'''The Examples''' are a legendary rock band, widely loved for their electrifying live shows and their timeless, critically acclaimed masterpieces, which have captivated fans all over the world.</text>
    </revision>
    <revision>
      <id>108</id>
      <parentid>107</parentid>
      <timestamp>2026-03-08T12:00:00Z</timestamp>
      <contributor><username>Example</username><id>1</id></contributor>
      <comment>Rewrite neutrally, and remove the tag</comment>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="160" xml:space="preserve">'''The Examples''' are a rock band formed in 1994. They released four albums between 1996 and 2005, the second of which reached number 31 in the national chart.</text>
    </revision>
  </page>
</mediawiki>
