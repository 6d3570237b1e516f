<!-- The demo's paper archive. Give its address with the url option of `deepweb run`. -->
<BODED name="CSArchive">
  <INIT page="Home"/>

  <PAGE name="Home">
    <FOREACH name="MainCat" xpath="//TD/A">
      <VAR name="Name" xpath="."/>
      <EVENT xpath="." page="Subjects"/>
    </FOREACH>
  </PAGE>

  <PAGE name="Subjects">
    <FOREACH name="SubCat" xpath="//TD/A">
      <VAR name="Name" xpath="."/>
      <EVENT xpath="." page="PaperList"/>
    </FOREACH>
  </PAGE>

  <PAGE name="PaperList">
    <FOREACH name="Listed" xpath="//TR/TD[1]/A">
      <EVENT xpath="." page="Paper"/>
    </FOREACH>
    <EVENT type="Next" xpath="//A[. = 'NEXT']"/>
  </PAGE>

  <PAGE name="Paper">
    <VAR name="Title" xpath="//TR[1]/TD[2]/B"/>
    <VAR name="Abstract" xpath="//TR[2]/TD[2]/I"/>
    <VAR name="Publisher" xpath="//TR[4]/TD[2]"/>
    <FOREACH name="Authors" xpath="//TR[3]/TD[2]/A">
      <VAR name="ShortName" xpath="."/>
      <EVENT xpath="." page="Author"/>
    </FOREACH>
  </PAGE>

  <PAGE name="Author">
    <VAR name="Name" xpath="//P"/>
    <VAR name="Position" xpath="//TR[TD[1] = 'Title']/TD[2]"/>
    <VAR name="Email" xpath="//TR[TD[1] = 'Email']/TD[2]"/>
    <VAR name="Tel" xpath="//TR[TD[1] = 'Tel']/TD[2]"/>
    <FOREACH name="Publications" xpath="//TD/TABLE//A">
      <EVENT xpath="." page="Paper"/>
    </FOREACH>
  </PAGE>

  <CLASS name="Paper" key="Title">
    <FIELD name="Title" type="string" length="100"/>
    <FIELD name="Abstract" type="string" length="300"/>
    <FIELD name="Publisher" type="string" length="100"/>
  </CLASS>

  <!-- Authors may share a name, so this class has no key and each is known by their page. -->
  <CLASS name="Author">
    <FIELD name="Name" type="string" length="50"/>
    <FIELD name="ShortName" type="string" length="20"/>
    <FIELD name="Position" type="string" length="50"/>
    <FIELD name="Email" type="string" length="100"/>
    <FIELD name="Tel" type="string" length="20"/>
  </CLASS>
</BODED>
